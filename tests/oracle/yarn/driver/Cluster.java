import com.fasterxml.jackson.databind.JsonNode;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** One ResourceManager, from start to stop. It finds its files on the class path, as a deployed one does. */
final class Cluster implements AutoCloseable {
  private final OfflineResourceManager rm = new OfflineResourceManager();
  private int submitted;

  void start(JsonNode nodes) throws Exception {
    Configuration conf = new YarnConfiguration();
    conf.set("yarn.resourcemanager.hostname", "127.0.0.1");
    conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
    conf.set("yarn.resourcemanager.scheduler.class", CapacityScheduler.class.getName());
    conf.set("yarn.node-attribute.fs-store.root-dir", "file://" + Oracle.folder.resolveSibling("attributes"));
    conf.set("hadoop.security.group.mapping", GivenGroups.class.getName());
    conf.set("hadoop.user.group.static.mapping.overrides", "");
    for (JsonNode node : nodes) {
      if (!node.path("label").asText().isEmpty()) conf.setBoolean("yarn.node-labels.enabled", true);
    }
    // Nothing is ever allocated: applications stay accepted, and the cluster stays idle.
    conf.setBoolean("yarn.scheduler.capacity.schedule-asynchronously.enable", false);
    ResourceUtils.resetResourceTypes(conf);
    if (Reflect.has(Records.newRecord(ApplicationSubmissionContext.class), "initLowerCaseConfig")) {
      Reflect.set(Records.newRecord(ApplicationSubmissionContext.class), "forceLowerCaseTags", null);
    }
    rm.init(conf);
    rm.start();
    int port = 1;
    for (JsonNode node : nodes) register(NodeId.newInstance("127.0.0.1", port++), node);
    settle();
  }

  private void register(NodeId id, JsonNode node) throws Exception {
    String label = node.path("label").asText();
    if (!label.isEmpty()) {
      rm.getRMContext().getNodeLabelManager().addToCluserNodeLabels(List.of(NodeLabel.newInstance(label)));
      rm.getRMContext().getNodeLabelManager().replaceLabelsOnNode(Map.of(id, Set.of(label)));
    }
    if (node.get("resources").isEmpty()) return;
    Resource size = Resource.newInstance(0, 0);
    node.get("resources").fields().forEachRemaining(e -> size.setResourceValue(e.getKey(), e.getValue().asLong()));
    var request = RegisterNodeManagerRequest.newInstance(id, 0, size, "", null, null);
    var response = rm.getResourceTrackerService().registerNodeManager(request);
    if (!response.getNodeAction().name().equals("NORMAL")) throw new AssertionError(response.getDiagnosticsMessage());
    rm.events.runUntilIdle();
  }

  /** Creating a queue updates only its branch. Any node event then updates the whole tree, as this does. */
  private void settle() {
    Resource total = scheduler().getClusterResource();
    scheduler().getRootQueue().updateClusterResource(total, new ResourceLimits(total));
  }

  CapacityScheduler scheduler() {
    return (CapacityScheduler) rm.getResourceScheduler();
  }

  void refresh() throws Exception {
    Reflect.call(rm.getRMContext().getRMAdminService(), "refreshQueues");
    settle();
  }

  Map<String, Object> submit(JsonNode job) throws Exception {
    String user = job.get("user").asText();
    GivenGroups.BY_USER.put(user, strings(job.path("groups")));
    Groups.getUserToGroupsMappingService().refresh();
    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(ApplicationId.newInstance(1, ++submitted));
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    context.setResource(Resource.newInstance(1, 1));
    context.setApplicationTags(new HashSet<>(strings(job.path("tags"))));
    if (!job.path("queue").asText().isEmpty()) context.setQueue(job.get("queue").asText());
    if (!job.path("application").asText().isEmpty()) context.setApplicationName(job.get("application").asText());

    Map<String, Object> outcome = new LinkedHashMap<>();
    outcome.put("placed", null);
    try {
      UserGroupInformation.createRemoteUser(user).doAs((PrivilegedExceptionAction<?>)
          () -> rm.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context)));
    } catch (Exception refused) {
      outcome.put("rejection", Oracle.cause(refused));
      return outcome;
    }
    RMApp app = rm.getRMContext().getRMApps().get(context.getApplicationId());
    rm.events.runUntilIdle();
    if (app.getState() == RMAppState.FAILED) {
      outcome.put("rejection", app.getDiagnostics().toString());
    } else if (!isScheduled(app)) {
      outcome.put("rejection", "Stuck in " + app.getState());
    } else {
      var queue = scheduler().getSchedulerApplications().get(app.getApplicationId()).getQueue();
      outcome.put("placed", Reflect.call(queue, "getQueuePath"));
    }
    settle();
    return outcome;
  }

  private static boolean isScheduled(RMApp app) {
    return app.getCurrentAppAttempt() != null
        && app.getCurrentAppAttempt().getAppAttemptState() == RMAppAttemptState.SCHEDULED;
  }

  private static List<String> strings(JsonNode list) {
    List<String> items = new ArrayList<>();
    list.forEach(item -> items.add(item.asText()));
    return items;
  }

  /** Hadoop keeps these in static fields, where they would leak into the next ResourceManager. */
  @Override
  public void close() {
    try {
      rm.stop();
    } catch (RuntimeException neverFullyStarted) {
      // The refusal has been reported already.
    }
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.shutdown();
    YarnAuthorizationProvider.destroy();
    GivenGroups.BY_USER.clear();
  }
}
