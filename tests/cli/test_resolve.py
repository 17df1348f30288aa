import json


def test_resolve_gives_typed_values_with_their_sources(run):
    result = run("resolve good.xml --json")
    queues = json.loads(result.stdout)["queues"]
    assert result.exit_code == 0
    assert {path: queue["kind"] for path, queue in queues.items() if "." in path} == {
        "root.etl": "leaf",
        "root.bi": "leaf",
    }
    values = queues["root.bi"]["values"]
    assert (values["capacity"]["value"], values["capacity"]["source"]) == (40, "set here")
    assert (values["maximum-applications"]["value"], values["maximum-applications"]["source"]) == (4000, "derived")
    assert isinstance(values["accessible-node-labels"]["value"], list)


def test_resolve_prints_what_it_can_for_an_invalid_file(run):
    result = run("resolve bad.xml bi")
    assert result.exit_code == 1
    assert result.stdout.startswith("root.bi (leaf)\n")
    assert "root.etl (leaf)" not in result.stdout
    assert "error [" in result.stderr
