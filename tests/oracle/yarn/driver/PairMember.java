import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** What Operator does to one ResourceManager of an HA pair. The other is in another JVM, with a folder of its own. */
final class PairMember {
  /** No node registers with a standby. */
  static void startAsStandby(Cluster cluster, JsonNode nodes, Map<String, String> settings) throws Exception {
    for (JsonNode node : nodes) {
      if (!node.path("label").asText().isEmpty()) settings.put("yarn.node-labels.enabled", "true");
    }
    cluster.start(JsonNodeFactory.instance.arrayNode(), settings);
    if (cluster.rm.getRMContext().getHAServiceState() != HAServiceState.STANDBY) throw new AssertionError("No HA.");
  }

  /** The method that both the elector and `yarn rmadmin -transitionToActive` call. Then the nodes find it. */
  static void activate(Cluster cluster, JsonNode nodes) throws Exception {
    cluster.rm.getRMContext().getRMAdminService()
        .transitionToActive(new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER));
    if (cluster.rm.getRMContext().getHAServiceState() != HAServiceState.ACTIVE) throw new AssertionError("Not active.");
    int port = 1;
    for (JsonNode node : nodes) Reflect.call(cluster, "register", NodeId.newInstance("127.0.0.1", port++), node);
    cluster.settle();
  }

  /** The method behind `yarn resourcemanager -format-conf-store`. */
  static void emptyStore(Map<String, String> settings) throws Exception {
    Configuration conf = new YarnConfiguration();
    settings.forEach(conf::set);
    Method format = ResourceManager.class.getDeclaredMethod("deleteRMConfStore", Configuration.class);
    format.setAccessible(true);
    format.invoke(null, conf);
  }
}
