import com.fasterxml.jackson.databind.JsonNode;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.api.records.impl.pb.ResourcePBImpl;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.util.resource.Resources;

/** One ResourceManager, from start to stop. It finds its files on the class path, as a deployed one does. */
final class Cluster implements AutoCloseable {
  final OfflineResourceManager rm = new OfflineResourceManager();
  private final Timekeeper time = new Timekeeper(rm);
  private int submitted;

  void start(JsonNode nodes) throws Exception {
    start(nodes, Map.of());
  }

  void start(JsonNode nodes, Map<String, String> settings) throws Exception {
    Configuration conf = new YarnConfiguration();
    settings.forEach(conf::set);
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
    // These two would keep the names and units of an earlier case that had as many resources.
    for (Resource fixed : List.of(Resources.none(), Resources.unbounded())) Reflect.call(fixed, "initResourceMap");
    if (Reflect.has(Records.newRecord(ApplicationSubmissionContext.class), "initLowerCaseConfig")) {
      Reflect.set(Records.newRecord(ApplicationSubmissionContext.class), "forceLowerCaseTags", null);
    }
    rm.init(conf);
    rm.start();
    // As ten seconds after a start: from then on the largest node limits a container.
    Reflect.set(scheduler().getNodeTracker(), "forceConfiguredMaxAllocation", false);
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
    // Off the wire, a resource that the ResourceManager does not know is dropped.
    for (String name : ResourceUtils.getResourceTypes().keySet()) {
      size.setResourceValue(name, node.get("resources").path(name).asLong());
    }
    var request = RegisterNodeManagerRequest.newInstance(id, 0, size, "", null, null);
    var response = rm.getResourceTrackerService().registerNodeManager(request);
    if (!response.getNodeAction().name().equals("NORMAL")) throw new AssertionError(response.getDiagnosticsMessage());
    rm.events.runUntilIdle();
  }

  /** Creating a queue updates only its branch. Any node event then updates the whole tree, as this does. */
  void settle() {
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
    ResourceRequest master = ResourceRequest.newInstance(Priority.newInstance(0), ResourceRequest.ANY, size(job), 1);
    if (!job.path("label").asText().isEmpty()) master.setNodeLabelExpression(job.get("label").asText());
    context.setAMContainerResourceRequests(List.of(master));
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
      // Waiting applications start oldest first, and two submissions may come within a millisecond.
      Reflect.set(attempt(submitted), "startTime", (long) submitted);
      if (job.has("label") || job.has("container")) outcome.put("container", pending(attempt(submitted)));
    }
    time.noteStamps();
    settle();
    return outcome;
  }

  /** As it comes off the wire, which can also carry a resource that the cluster does not know. */
  private static Resource size(JsonNode job) {
    var size = ResourceProto.newBuilder().setMemory(1).setVirtualCores(1);
    for (String term : job.path("container").asText().split(",")) {
      if (term.isEmpty()) continue;
      String name = term.split("=")[0];
      long amount = Long.parseLong(term.split("=")[1]);
      if (name.equals("memory-mb")) size.setMemory(amount);
      else if (name.equals("vcores")) size.setVirtualCores((int) amount);
      else size.addResourceValueMap(ResourceInformationProto.newBuilder().setKey(name).setValue(amount));
    }
    return new ResourcePBImpl(size.build());
  }

  /** What the scheduler would try to allocate. */
  private static Map<String, Object> pending(FiCaSchedulerApp attempt) {
    ResourceRequest request = attempt.getAppSchedulingInfo().getAllResourceRequests().get(0);
    return Map.of(
        "label", Objects.toString(request.getNodeLabelExpression(), ""),
        "memory-mb", request.getCapability().getMemorySize());
  }

  /** No container runs, so a kill is the way to an end. The scheduler takes it as it does any other. */
  void finish(int number) {
    if (attempt(number) == null) return;
    rm.events.getEventHandler().handle(new RMAppEvent(ApplicationId.newInstance(1, number), RMAppEventType.KILL));
    rm.events.runUntilIdle();
    if (attempt(number) != null) throw new AssertionError("Application " + number + " did not end.");
    settle();
  }

  void pass(long seconds) throws Exception {
    time.pass(seconds * 1000);
    settle();
  }

  /** The submissions whose applications a limit on parallel ones holds back. */
  List<Integer> waiting() {
    return IntStream.rangeClosed(1, submitted).filter(n -> attempt(n) != null && !attempt(n).isRunnable()).boxed().toList();
  }

  private FiCaSchedulerApp attempt(int number) {
    var application = scheduler().getSchedulerApplications().get(ApplicationId.newInstance(1, number));
    return application == null ? null : application.getCurrentAppAttempt();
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
