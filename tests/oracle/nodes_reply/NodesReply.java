import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.bind.JAXBContext;
import javax.xml.bind.Marshaller;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.JAXBContextResolver;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.RMWebServices;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.dao.NodesInfo;

/**
 * Writes what a ResourceManager answers at /ws/v1/cluster/nodes, with Hadoop's own handler and writers but no port,
 * and what its scheduler counts in each partition. Arguments: the configuration folder, the nodes, where to write.
 */
public final class NodesReply {
  public static void main(String[] arguments) {
    try {
      Oracle.folder = Path.of(arguments[0]);
      write(new ObjectMapper().readTree(arguments[1]), arguments[2]);
    } catch (Throwable fault) {
      fault.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private static void write(JsonNode nodes, String stem) throws Exception {
    Cluster cluster = new Cluster();
    cluster.start(nodes);
    var rm = (OfflineResourceManager) Reflect.field(cluster, "rm");
    int port = 1;
    for (JsonNode node : nodes) {
      NodeId id = NodeId.newInstance("127.0.0.1", port++);
      if (node.has("event")) rm.events.getEventHandler().handle(event(id, node.get("event").asText()));
      rm.events.runUntilIdle();
    }

    var services = new RMWebServices(rm, rm.getConfig());
    var response = javax.servlet.http.HttpServletResponse.class;
    Reflect.set(services, "response", java.lang.reflect.Proxy.newProxyInstance(
        response.getClassLoader(), new Class<?>[] {response}, (proxy, method, values) -> null));
    NodesInfo reply = services.getNodes(null);
    JAXBContext context = new JAXBContextResolver().getContext(NodesInfo.class);
    context.createMarshaller().marshal(reply, new File(stem + ".xml"));
    try (Writer json = Files.newBufferedWriter(Path.of(stem + ".json"))) {
      if (Reflect.isA(context, "JSONJAXBContext")) {
        Reflect.call(Reflect.call(context, "createJSONMarshaller"), "marshallToJSON", reply, json);
      } else {
        Marshaller marshaller = context.createMarshaller();
        marshaller.setProperty("eclipselink.media-type", "application/json");
        marshaller.marshal(reply, json);
      }
    }

    Map<String, Map<String, Long>> totals = new TreeMap<>();
    for (JsonNode node : nodes) {
      String label = node.path("label").asText();
      var total = rm.getRMContext().getNodeLabelManager().getResourceByLabel(label, null);
      totals.put(label, new TreeMap<>());
      for (var each : total.getResources()) totals.get(label).put(each.getName(), each.getValue());
    }
    new ObjectMapper().writeValue(new File(stem + "-totals.json"), totals);
  }

  private static RMNodeEvent event(NodeId id, String name) {
    if (!name.equals("UNHEALTHY")) return new RMNodeEvent(id, RMNodeEventType.valueOf(name));
    var health = NodeHealthStatus.newInstance(false, "1/1 local-dirs are bad", 0);
    return new RMNodeStatusEvent(id, NodeStatus.newInstance(id, 0, null, null, health, null, null, null));
  }
}
