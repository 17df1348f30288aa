import java.util.*;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.security.AccessType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.*;

/** Reads what the scheduler's queue objects hold, under the names that queueconf gives the same values. */
final class QueueReport {
  private static final String V1 = "auto-create-child-queue.";
  private static final String V2 = "auto-queue-creation-v2.";

  private final Map<String, Object> values = new TreeMap<>();
  private final CSQueue queue;
  private final String path;
  private final CapacitySchedulerConfiguration conf;
  private final boolean leaf;

  static Map<String, Map<String, Object>> of(CapacityScheduler scheduler) throws Exception {
    Map<String, Map<String, Object>> queues = new TreeMap<>();
    Deque<CSQueue> waiting = new ArrayDeque<>(List.of(scheduler.getRootQueue()));
    while (!waiting.isEmpty()) {
      CSQueue queue = waiting.pop();
      // Of two queues with one path, the later is the one that submissions reach.
      queues.put(queue.getQueuePath(), new QueueReport(scheduler, queue).values);
      if (queue.getChildQueues() != null) waiting.addAll(queue.getChildQueues());
    }
    return queues;
  }

  private QueueReport(CapacityScheduler scheduler, CSQueue queue) throws Exception {
    this.queue = queue;
    path = queue.getQueuePath();
    leaf = Reflect.has(queue, "getMaxApplicationsPerUser");
    // Since 3.4 the queues have a copy of the configuration, and templates are written into that one.
    conf = Reflect.has(scheduler, "getQueueContext")
        ? Reflect.call(Reflect.call(scheduler, "getQueueContext"), "getConfiguration")
        : scheduler.getConfiguration();
    common();
    Set<String> labels = Reflect.has(queue, "getConfiguredNodeLabels")
        ? Reflect.call(queue, "getConfiguredNodeLabels") : Reflect.call(conf, "getConfiguredNodeLabels", queue instanceof AutoCreatedLeafQueue ? template() : path);
    for (String label : labels) partition(label);
    if (leaf) leaf(); else parent();
  }

  private Object get(String getter, Object... arguments) throws Exception {
    return Reflect.call(queue, getter, arguments);
  }

  /** Left out where this release has no such setting, and null where its text does not parse. */
  private void setting(String name, String getter) throws Exception {
    if (!Reflect.has(conf, getter)) return;
    try {
      values.put(name, Reflect.call(conf, getter, path));
    } catch (NumberFormatException unreadUntilNeeded) {
      values.put(name, null);
    }
  }

  private void common() throws Exception {
    values.put("kind", leaf ? "leaf" : queue instanceof ManagedParentQueue ? "managed-parent"
        : queue instanceof PlanQueue ? "plan" : "parent");
    boolean v2Child = Reflect.has(queue, "isDynamicQueue") && (Boolean) get("isDynamicQueue");
    boolean dynamic = v2Child || queue instanceof AbstractAutoCreatedLeafQueue;
    values.put("dynamic", dynamic);
    if (!dynamic) {
      setting("reservable", "isReservable");
      setting(V1 + "enabled", "isAutoCreateChildQueueEnabled");
      setting(V2 + "enabled", "isAutoQueueCreationV2Enabled");
    }
    if (v2Child) setting(V2 + "queue-auto-removal.enable", "isAutoExpiredDeletionEnabled");
    values.put("state", queue.getState().name());
    values.put("accessible-node-labels", new TreeSet<>(queue.getAccessibleNodeLabels()));
    values.put("default-node-label-expression", queue.getDefaultNodeLabelExpression());
    values.put("maximum-allocation", amounts(queue.getMaximumAllocation()));
    values.put("maximum-allocation-mb", queue.getMaximumAllocation().getMemorySize());
    values.put("maximum-allocation-vcores", queue.getMaximumAllocation().getVirtualCores());
    values.put("maximum-application-lifetime", queue.getMaximumApplicationLifetime());
    values.put("default-application-lifetime", queue.getDefaultApplicationLifetime());
    values.put("disable_preemption", queue.getPreemptionDisabled());
    values.put("intra-queue-preemption.disable_preemption", queue.getIntraQueuePreemptionDisabled());
    values.put("priority", queue.getPriority().getPriority());
    values.put("max-parallel-apps", get("getMaxParallelApps"));
    values.put("multi-node-sorting.policy", get(Reflect.has(queue, "getMultiNodeSortingPolicyName")
        ? "getMultiNodeSortingPolicyName" : "getMultiNodeSortingPolicyClassName"));
    Map<AccessType, AccessControlList> acls = Reflect.call(queue, "getACLs");
    values.put("acl_submit_applications", acl(acls.get(AccessType.SUBMIT_APP)));
    values.put("acl_administer_queue", acl(acls.get(AccessType.ADMINISTER_QUEUE)));
    Object weights = get("getUserWeights");
    Map<String, Float> byUser = weights instanceof Map ? Reflect.call(queue, "getUserWeights") : Reflect.field(weights, "data");
    byUser.forEach((user, weight) -> values.put("user-settings." + user + ".weight", weight));
  }

  private void partition(String label) throws Exception {
    String prefix = label.isEmpty() ? "" : "accessible-node-labels." + label + ".";
    QueueCapacities shares = queue.getQueueCapacities();
    boolean byVector = Reflect.has(conf, "isLegacyQueueMode") && !Reflect.<Boolean>call(conf, "isLegacyQueueMode")
        && queue.getParent() != null && !(queue instanceof PlanQueue || queue instanceof AbstractAutoCreatedLeafQueue);
    values.put(prefix + "capacity", byVector ? vector(get("getConfiguredCapacityVector", label)) : capacity(label));
    values.put(prefix + "maximum-capacity",
        byVector ? vector(get("getConfiguredMaxCapacityVector", label)) : maximumCapacity(label));
    values.put(prefix + "absolute-capacity", shares.getAbsoluteCapacity(label) * 100);
    values.put(prefix + "absolute-maximum-capacity", shares.getAbsoluteMaximumCapacity(label) * 100);
    values.put(prefix + "guaranteed-resources", amounts(queue.getEffectiveCapacity(label)));
    values.put(prefix + "maximum-resources", amounts(queue.getEffectiveMaxCapacity(label)));
    if (!leaf) return;
    values.put(prefix + "maximum-am-resource-percent", shares.getMaxAMResourcePercentage(label));
    values.put(prefix + "am-resource-limit", amounts((Resource) get("calculateAndGetAMResourceLimitPerPartition", label)));
    // queueconf reports the limit of a lone user, and Hadoop divides it among those who are active.
    if (queue.getAbstractUsersManager().getNumActiveUsers() <= 1) {
      values.put(prefix + "user-am-resource-limit", amounts((Resource) get("getUserAMResourceLimitPerPartition", label, null)));
    }
  }

  /** What was asked for. The queue object overwrites its percentages with derived ones in some modes. */
  private Object capacity(String label) throws Exception {
    if (queue instanceof ReservationQueue) return entitlement("getConfiguredCapacityVector", queue.getCapacity());
    Resource absolute = absolute("getMinimumResourceRequirement", label);
    if (absolute.getMemorySize() != 0) return amounts(absolute);
    QueueCapacities shares = queue.getQueueCapacities();
    float weight = Reflect.has(shares, "getWeight") ? Reflect.<Float>call(shares, "getWeight", label) : -1;
    if (weight >= 0) return Map.of("weight", weight);
    return label.isEmpty() ? Reflect.call(conf, "getNonLabeledQueueCapacity", configuredAt(label))
        : Reflect.call(conf, "getLabeledQueueCapacity", configuredAt(label), label);
  }

  private Object entitlement(String getter, float beforeVectors) throws Exception {
    if (!Reflect.has(queue, getter)) return beforeVectors * 100;
    return Reflect.call(get(getter, ""), "getMemory");
  }

  private Object maximumCapacity(String label) throws Exception {
    if (queue instanceof ReservationQueue) return entitlement("getConfiguredMaxCapacityVector", queue.getMaximumCapacity());
    Resource absolute = absolute("getMaximumResourceRequirement", label);
    if (absolute.getMemorySize() != 0) return amounts(absolute);
    return label.isEmpty() ? Reflect.call(conf, "getNonLabeledQueueMaximumCapacity", configuredAt(label))
        : Reflect.call(conf, "getLabeledQueueMaximumCapacity", configuredAt(label), label);
  }

  private Resource absolute(String getter, String label) throws Exception {
    // Before 3.4 a v1 leaf takes no amounts from its template.
    if (queue instanceof AutoCreatedLeafQueue && !Reflect.has(queue, "getQueueContext")) return Resource.newInstance(0, 0);
    return Reflect.call(conf, getter, label, configuredAt(label), Set.of("memory", "vcores"));
  }

  private String template() {
    return queue.getParent().getQueuePath() + ".leaf-queue-template";
  }

  private String configuredAt(String label) throws Exception {
    if (!(queue instanceof AutoCreatedLeafQueue)) return path;
    return Reflect.<Set<String>>call(conf, "getConfiguredNodeLabels", template()).contains(label) ? template() : path;
  }

  private void leaf() throws Exception {
    values.put("minimum-user-limit-percent", ((Number) get("getUserLimit")).floatValue());
    values.put("user-limit-factor", get("getUserLimitFactor"));
    values.put("maximum-applications", get("getMaxApplications"));
    values.put("maximum-applications-per-user", get("getMaxApplicationsPerUser"));
    values.put("default-application-priority", queue.getDefaultApplicationPriority().getPriority());
    Object policy = get("getOrderingPolicy");
    values.put("ordering-policy", policy.getClass().getSimpleName());
    if (Reflect.has(policy, "getSizeBasedWeight")) {
      values.put("ordering-policy.fair.enable-size-based-weight", Reflect.call(policy, "getSizeBasedWeight"));
    }
    Set<String> grants = new TreeSet<>();
    for (AppPriorityACLGroup group : Reflect.<List<AppPriorityACLGroup>>call(queue, "getPriorityACLs")) {
      Priority usual = group.getDefaultPriority();
      grants.add(acl(group.getACLList()) + ":" + group.getMaxPriority().getPriority() + ":" + (usual == null ? "" : usual.getPriority()));
    }
    values.put("acl_application_max_priority", grants);
  }

  private void parent() throws Exception {
    values.put("ordering-policy", Reflect.call(get("getQueueOrderingPolicy"), "getConfigName"));
    if (Reflect.has(conf, "getAllowZeroCapacitySum")) values.put("allow-zero-capacity-sum", Reflect.field(queue, "allowZeroCapacitySum"));
    if (queue instanceof PlanQueue) {
      setting("average-capacity", "getAverageCapacity");
      setting("instantaneous-max-capacity", "getInstantaneousMaxCapacity");
      setting("reservation-window", "getReservationWindow");
      setting("reservation-enforcement-window", "getEnforcementWindow");
      setting("reservation-move-on-expiry", "getMoveOnExpiry");
      setting("show-reservations-as-queues", "getShowReservationAsQueues");
      setting("reservation-policy", "getReservationAdmissionPolicy");
      setting("reservation-agent", "getReservationAgent");
      setting("reservation-planner", "getReplanner");
    } else if (queue instanceof ManagedParentQueue) {
      setting(V1 + "max-queues", "getAutoCreatedQueuesMaxChildQueuesLimit");
      setting(V1 + "fail-on-exceeding-parent-capacity", "getShouldFailAutoQueueCreationWhenGuaranteedCapacityExceeded");
      values.put(V1 + "management-policy", get("getAutoCreatedQueueManagementPolicy").getClass().getName());
    } else if (Reflect.has(queue, "isEligibleForAutoQueueCreation") && (Boolean) get("isEligibleForAutoQueueCreation")) {
      values.put(V2 + "enabled", true);
      setting(V2 + "max-queues", "getAutoCreatedQueuesV2MaxChildQueuesLimit");
      setting(V2 + "maximum-queue-depth", "getMaximumAutoCreatedQueueDepth");
    }
  }

  private static Map<String, Object> vector(Object vector) throws Exception {
    Map<String, Object> entries = new TreeMap<>();
    for (Object entry : (Iterable<?>) vector) {
      double amount = Reflect.call(entry, "getResourceValue");
      String mode = Reflect.call(entry, "getVectorResourceType").toString().replace("PERCENTAGE", "PERCENT");
      if (amount != 0) entries.put(Reflect.call(entry, "getResourceName"), Map.of(mode, amount));
    }
    return entries;
  }

  private static String acl(AccessControlList list) {
    if (list.isAllAllowed()) return "*";
    return String.join(",", new TreeSet<>(list.getUsers())) + " " + String.join(",", new TreeSet<>(list.getGroups()));
  }

  private static Map<String, Long> amounts(Resource resource) {
    Map<String, Long> amounts = new TreeMap<>();
    for (ResourceInformation each : resource.getResources()) {
      if (each.getValue() != 0) amounts.put(each.getName(), each.getValue());
    }
    return amounts;
  }
}
