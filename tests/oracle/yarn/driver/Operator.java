import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.*;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.ws.rs.core.Response;
import javax.xml.bind.JAXBContext;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceOperations;
import org.apache.hadoop.yarn.server.resourcemanager.placement.ApplicationPlacementContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.*;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.RMWebServices;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.webapp.dao.SchedConfUpdateInfo;

/**
 * Does what an admin does during a rollout. Its ResourceManager stays up from one request to the next.
 *
 * <p>A request's `files`, if any, replace the configuration folder. Its one step has `do`: start, submit, finish,
 * refresh, put, priority, create or report; for one of a pair also stand by, activate, stop, empty store or nothing.
 * The answer has `refusal`, or else, while it is up, the `queues` in brief and `applications`.
 */
public final class Operator {
  private static Cluster cluster;
  private static JAXBContext xml;
  /** Numbers the queue objects, which tells one that was updated from one that was replaced. */
  private static final Map<Object, Integer> objects = new IdentityHashMap<>();

  public static void main(String[] arguments) throws Exception {
    xml = JAXBContext.newInstance(SchedConfUpdateInfo.class);
    Oracle.serve(arguments, Operator::answer);
  }

  private static List<Map<String, Object>> answer(JsonNode request) throws Exception {
    if (!request.get("files").isEmpty()) Oracle.install(request.get("files"));
    Map<String, Object> answer = new LinkedHashMap<>();
    try {
      carryOut(request.get("steps").get(0), request.get("nodes"), answer);
    } catch (Exception refused) {
      return List.of(Map.of("refusal", Oracle.cause(refused)));
    }
    if (cluster == null) return List.of(answer);
    answer.put("queues", inBrief());
    answer.put("applications", applications());
    return List.of(answer);
  }

  private static void carryOut(JsonNode step, JsonNode nodes, Map<String, Object> answer) throws Exception {
    switch (step.get("do").asText()) {
      case "start" -> fresh().start(nodes, settings(step));
      case "stand by" -> PairMember.startAsStandby(fresh(), nodes, settings(step));
      case "activate" -> PairMember.activate(cluster, nodes);
      case "stop" -> stop();
      case "empty store" -> PairMember.emptyStore(settings(step));
      case "nothing" -> {}
      case "submit" -> answer.putAll(cluster.submit(step));
      case "finish" -> step.get("numbers").forEach(number -> cluster.finish(number.asInt()));
      case "refresh" -> cluster.refresh();
      case "priority" -> Reflect.call(cluster.rm.getRMContext().getRMAdminService(), "refreshClusterMaxPriority");
      case "create" -> create(step.get("parent").asText(), step.get("name").asText());
      case "put" -> {
        put(step.get("body").binaryValue());
        answer.put("stored", keys(cluster.scheduler().getMutableConfProvider().getConfiguration()));
        Configuration file = new Configuration(false);
        file.addResource(new ByteArrayInputStream(step.get("file").binaryValue()));
        answer.put("in file", keys(file));
      }
      case "report" -> {
        answer.put("values", QueueReport.of(cluster.scheduler()));
        answer.put("scheduler", schedulerWide());
      }
      default -> throw new AssertionError(step);
    }
  }

  private static void stop() throws Exception {
    if (cluster != null) {
      cluster.close();
      // A standby leaves its store open and its timers running, for the end of its process to clear away.
      ServiceOperations.stopQuietly(Reflect.<Service>field(cluster.rm, "activeServices"));
    }
    cluster = null;
    objects.clear();
  }

  private static Cluster fresh() throws Exception {
    stop();
    return cluster = new Cluster();
  }

  private static Map<String, String> settings(JsonNode step) {
    Map<String, String> settings = new HashMap<>();
    step.get("settings").fields().forEachRemaining(each -> settings.put(each.getKey(), each.getValue().asText()));
    return settings;
  }

  /** The bytes go through JAXB as they do in Jersey, and then to the method behind PUT /scheduler-conf. */
  private static void put(byte[] body) throws Exception {
    var update = (SchedConfUpdateInfo) xml.createUnmarshaller().unmarshal(new ByteArrayInputStream(body));
    RMWebServices service = new RMWebServices(cluster.rm, cluster.rm.getConfig());
    Reflect.set(service, "response", answering(HttpServletResponse.class, Map.of()));
    Principal admin = () -> System.getProperty("user.name");
    Response response =
        service.updateSchedulerConfiguration(update, answering(HttpServletRequest.class, Map.of("getUserPrincipal", admin)));
    if (response.getStatus() != 200) throw new IllegalStateException(response.getStatus() + " " + response.getEntity());
    cluster.settle();
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(Proxy.newProxyInstance(
        Operator.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> answers.get(method.getName())));
  }

  /** As a submission does, whatever the rules and ACLs say. */
  private static void create(String parent, String name) throws Exception {
    CapacityScheduler scheduler = cluster.scheduler();
    var manager = scheduler.getCapacitySchedulerQueueManager();
    if (Reflect.has(manager, "createQueue")) Reflect.call(manager, "createQueue", parent + "." + name);
    else Reflect.call(scheduler, "autoCreateLeafQueue", new ApplicationPlacementContext(name, parent));
    cluster.settle();
  }

  private static Map<String, String> keys(Configuration conf) {
    Map<String, String> keys = new TreeMap<>();
    conf.forEach(each -> keys.put(each.getKey(), each.getValue()));
    return keys;
  }

  private static int number(Object queue) {
    return objects.computeIfAbsent(queue, unused -> objects.size());
  }

  /** Parents come before their children, and siblings in the order in which the scheduler holds them. */
  private static List<Map<String, Object>> inBrief() throws Exception {
    List<Map<String, Object>> queues = new ArrayList<>();
    Deque<CSQueue> waiting = new ArrayDeque<>(List.of(cluster.scheduler().getRootQueue()));
    while (!waiting.isEmpty()) {
      CSQueue queue = waiting.pop();
      boolean v2Child = Reflect.has(queue, "isDynamicQueue") && Reflect.<Boolean>call(queue, "isDynamicQueue");
      queues.add(Map.of(
          "path", queue.getQueuePath(),
          "parent", queue.getParent() == null ? "" : queue.getParent().getQueuePath(),
          "object", number(queue),
          "state", queue.getState().name(),
          "leaf", Reflect.has(queue, "getMaxApplicationsPerUser"),
          "made", v2Child ? "v2" : queue instanceof AutoCreatedLeafQueue ? "v1" : queue instanceof ReservationQueue ? "plan" : ""));
      if (queue.getChildQueues() != null) waiting.addAll(queue.getChildQueues());
    }
    return queues;
  }

  /** The queue object of each unfinished application, by the number of its submission. */
  private static Map<Integer, Integer> applications() {
    Map<Integer, Integer> queues = new TreeMap<>();
    cluster.scheduler().getSchedulerApplications().forEach((id, each) -> queues.put(id.getId(), number(each.getQueue())));
    return queues;
  }

  /** What the ResourceManager holds outside its queues. */
  private static Map<String, Object> schedulerWide() throws Exception {
    CapacityScheduler scheduler = cluster.scheduler();
    var manager = scheduler.getCapacitySchedulerQueueManager();
    Object applications = Reflect.field(cluster.rm, "rmAppManager");
    Map<String, Object> monitors =
        Reflect.field(Reflect.call(scheduler, "getSchedulingMonitorManager"), "runningSchedulingMonitors");
    Map<String, Object> values = new TreeMap<>();
    values.put("queues that jobs find", new TreeSet<>(manager.getQueues().keySet()));
    values.put("calculator", scheduler.getResourceCalculator().getClass().getSimpleName());
    values.put("minimum allocation", scheduler.getMinimumResourceCapability().toString());
    values.put("maximum allocation", scheduler.getMaximumResourceCapability().toString());
    values.put("resource types", new TreeSet<>(ResourceUtils.getResourceTypes().keySet()));
    values.put("highest priority", scheduler.getMaxClusterLevelAppPriority().getPriority());
    values.put("multi-node placement", scheduler.isMultiNodePlacementEnabled());
    values.put("store", scheduler.isConfigurationMutable());
    values.put("monitors", new TreeSet<>(monitors.keySet()));
    values.put("acls", cluster.rm.getApplicationACLsManager().areACLsEnabled());
    values.put("labels", Reflect.field(cluster.rm.getRMContext().getNodeLabelManager(), "nodeLabelsEnabled"));
    values.put("placement by tag", Reflect.<Configuration>field(applications, "conf")
        .getPropsWithPrefix("yarn.resourcemanager.application-tag-based-placement."));
    if (Reflect.has(manager, "getQueueCapacityHandler")) {
      values.put("legacy mode", Reflect.field(Reflect.call(manager, "getQueueCapacityHandler"), "isLegacyQueueMode"));
    }
    return values;
  }
}
