import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMServerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.util.Records;

/**
 * Fills a queue with equal applications, one after another, until one does not get all its containers.
 *
 * <p>A step has `queue`, `label`, `master`, `container`, `count` and `users`, one for each application to try. With
 * `create`, an application that is killed at once makes the queue first. Each step has a ResourceManager of its own,
 * and answers with the number `running` and what became of the `next`. With a `killer`, that user then tries to kill
 * the first application, and the answer is whether it was `killed`.
 */
public final class Filler {
  private final Cluster cluster;
  private final OfflineResourceManager rm;
  private final JsonNode step;

  private Filler(Cluster cluster, JsonNode step) throws Exception {
    this.cluster = cluster;
    this.rm = cluster.rm;
    this.step = step;
  }

  public static void main(String[] arguments) throws Exception {
    Oracle.serve(arguments, Filler::answer);
  }

  private static List<Map<String, Object>> answer(JsonNode request) throws Exception {
    Oracle.install(request.get("files"));
    List<Map<String, Object>> results = new ArrayList<>();
    for (JsonNode step : request.get("steps")) {
      try (Cluster cluster = new Cluster()) {
        cluster.start(request.get("nodes"));
        results.add(new Filler(cluster, step).fill());
      }
    }
    return results;
  }

  private Map<String, Object> fill() throws Exception {
    if (step.path("create").asBoolean()) createQueue();
    int running = 0;
    for (JsonNode user : step.get("users")) {
      String fate = run(user.asText(), ApplicationId.newInstance(2, running + 1));
      if (!fate.equals("running")) return Map.of("running", running, "next", fate);
      running++;
    }
    if (step.has("killer")) return Map.of("killed", kills(step.get("killer").asText()));
    return Map.of("running", running, "next", "");
  }

  private boolean kills(String user) {
    GivenGroups.BY_USER.put(user, List.of("staff"));
    var request = KillApplicationRequest.newInstance(ApplicationId.newInstance(2, 1));
    try {
      as(user, () -> rm.getClientRMService().forceKillApplication(request));
      return true;
    } catch (Exception refused) {
      return false;
    }
  }

  private void createQueue() throws Exception {
    cluster.submit(new ObjectMapper().createObjectNode().put("user", "creator"));
    for (ApplicationId id : rm.getRMContext().getRMApps().keySet()) {
      as("creator", () -> rm.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(id)));
    }
  }

  private String run(String user, ApplicationId id) throws Exception {
    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    context.setResource(size("master"));
    context.setNodeLabelExpression(label());
    if (!step.path("create").asBoolean()) context.setQueue(step.get("queue").asText());
    GivenGroups.BY_USER.put(user, List.of("staff"));
    try {
      as(user, () -> rm.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context)));
    } catch (Exception refused) {
      return "rejected";
    }
    RMApp app = rm.getRMContext().getRMApps().get(id);
    if (app.getState() == RMAppState.FAILED) return "rejected";
    FiCaSchedulerApp attempt = cluster.scheduler().getApplicationAttempt(app.getCurrentAppAttempt().getAppAttemptId());
    List<ResourceRequest> asks = new ArrayList<>();
    int count = step.get("count").asInt();
    if (count > 0) {
      asks.add(ResourceRequest.newInstance(Priority.newInstance(1), "*", size("container"), count, true, label()));
    }
    if (!isValid(asks, attempt.getCSLeafQueue().getQueuePath())) return "rejected";
    if (!attempt.isRunnable()) return "held";
    if (attempt.getCSLeafQueue().getNumPendingApplications() > 0) return "inactive";
    if (allocated(attempt) == 0) return "short";
    cluster.scheduler().allocate(
        attempt.getApplicationAttemptId(), asks, null, List.of(), null, null, new ContainerUpdates());
    return allocated(attempt) == 1 + count ? "running" : "short";
  }

  /** The check that ApplicationMasterService makes before the scheduler sees a request. */
  private boolean isValid(List<ResourceRequest> asks, String queue) {
    try {
      RMServerUtils.normalizeAndValidateRequests(
          asks, cluster.scheduler().getMaximumResourceCapability(queue), queue, cluster.scheduler(), rm.getRMContext(),
          YarnConfiguration.areNodeLabelsEnabled(rm.getConfig()));
      return true;
    } catch (YarnException refused) {
      return false;
    }
  }

  /** Lets every node send heartbeats until three rounds bring nothing. */
  private int allocated(FiCaSchedulerApp attempt) {
    for (int quiet = 0; quiet < 3; ) {
      int before = attempt.getLiveContainers().size();
      for (var node : rm.getRMContext().getRMNodes().values()) {
        cluster.scheduler().handle(new NodeUpdateSchedulerEvent(node));
        rm.events.runUntilIdle();
      }
      quiet = attempt.getLiveContainers().size() == before ? quiet + 1 : 0;
    }
    return attempt.getLiveContainers().size();
  }

  private void as(String user, PrivilegedExceptionAction<?> action) throws Exception {
    UserGroupInformation.createRemoteUser(user).doAs(action);
    rm.events.runUntilIdle();
  }

  private String label() {
    return step.get("label").asText().isEmpty() ? null : step.get("label").asText();
  }

  private Resource size(String name) {
    Resource size = Resource.newInstance(0, 0);
    step.get(name).fields().forEachRemaining(e -> size.setResourceValue(e.getKey(), e.getValue().asLong()));
    return size;
  }
}
