import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceOperations;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingMonitor;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/** Hadoop's ResourceManager without its listeners: the driver calls the services behind them directly. */
final class OfflineResourceManager extends ResourceManager {
  /** Services that would open a port, contact a node, write to disk or spend a second on a key pair. */
  private static final List<String> NOT_STARTED = List.of(
      "AdminService", "ClientRMService", "ResourceTrackerService", "ApplicationMasterService",
      "ApplicationMasterLauncher", "ProxyCAManager", "JvmPauseMonitor", "NodeAttributesManager");
  private static final String DELETION_POLICY =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy";

  /** Null unless the configuration turns it on. Its monitor gets no thread: Timekeeper calls it. */
  SchedulingEditPolicy deletionPolicy;
  final SteppedDispatcher events = new SteppedDispatcher();
  private final List<Service> setAside = new ArrayList<>();

  @Override
  protected Dispatcher createDispatcher() {
    return events;
  }

  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    return event -> scheduler.handle(event);
  }

  @Override
  protected RMNodeLabelsManager createNodeLabelManager() {
    return new RMNodeLabelsManager() {
      @Override
      protected void initNodeLabelStore(org.apache.hadoop.conf.Configuration conf) {}

      @Override
      protected void initDispatcher(org.apache.hadoop.conf.Configuration conf) {}

      @Override
      protected void startDispatcher() {}

      @Override
      protected void stopDispatcher() {}
    };
  }

  @Override
  protected void startWepApp() {}

  @Override
  protected void serviceStop() throws Exception {
    super.serviceStop();
    // Even unstarted, some have a timer thread that would keep this whole object alive.
    for (Service service : setAside) ServiceOperations.stopQuietly(service);
  }

  @Override
  protected void serviceStart() throws Exception {
    for (CompositeService owner : List.<CompositeService>of(this, activeServices)) {
      for (Service service : owner.getServices()) {
        if (NOT_STARTED.stream().anyMatch(name -> Reflect.isA(service, name))) {
          Reflect.call(owner, "removeService", service);
          setAside.add(service);
        }
      }
    }
    Map<String, SchedulingMonitor> monitors =
        Reflect.field(Reflect.call(scheduler, "getSchedulingMonitorManager"), "runningSchedulingMonitors");
    SchedulingMonitor deleting = monitors.remove(DELETION_POLICY);
    // With no valid period its start fails before there is a thread, and that refusal is wanted.
    if (deleting != null && deleting.getSchedulingEditPolicy().getMonitoringInterval() <= 0) deleting.start();
    super.serviceStart();
    if (deleting != null) {
      monitors.put(DELETION_POLICY, deleting);
      deletionPolicy = deleting.getSchedulingEditPolicy();
    }
    // The state store would answer from a thread of its own.
    Object store = getRMContext().getStateStore();
    events.register(RMStateStoreEventType.class, Reflect.field(store, "rmStateStoreEventHandler"));
    Reflect.set(Reflect.field(store, "dispatcher"), "handlerInstance", events.getEventHandler());
  }
}
