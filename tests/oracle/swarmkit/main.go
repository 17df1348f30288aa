// Answers one JSON request a line with SwarmKit's own parser. A string goes to ParseCmd, and a list to Parse.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"

	"github.com/moby/swarmkit/v2/api"
	"github.com/moby/swarmkit/v2/api/genericresource"
)

func parse(request json.RawMessage) ([]*api.GenericResource, error) {
	var record string
	if json.Unmarshal(request, &record) == nil {
		return genericresource.ParseCmd(record)
	}
	var terms []string
	if err := json.Unmarshal(request, &terms); err != nil {
		log.Fatal(err)
	}
	return genericresource.Parse(terms)
}

func answer(request json.RawMessage) map[string]any {
	resources, err := parse(request)
	if err != nil {
		return map[string]any{"refusal": err.Error()}
	}
	kinds := map[string]any{}
	for _, resource := range resources {
		kind := genericresource.Kind(resource)
		if discrete := resource.GetDiscreteResourceSpec(); discrete != nil {
			kinds[kind] = discrete.Value
		} else {
			ids, _ := kinds[kind].([]string)
			kinds[kind] = append(ids, resource.GetNamedResourceSpec().Value)
		}
	}
	return map[string]any{"kinds": kinds}
}

func main() {
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request json.RawMessage
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if err := answers.Encode(answer(request)); err != nil {
			log.Fatal(err)
		}
	}
}
