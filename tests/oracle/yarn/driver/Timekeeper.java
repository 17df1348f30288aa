import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * Runs Hadoop's own deletion policy on a clock that only a wait moves. Hadoop stamps a queue with the machine's time,
 * so before each sweep every stamp is put as far back as it lies on this clock.
 */
final class Timekeeper {
  private static final long NEVER = -1L << 50;

  private final OfflineResourceManager rm;
  private final Map<CSQueue, Long> stamped = new IdentityHashMap<>();
  private long now;

  Timekeeper(OfflineResourceManager rm) {
    this.rm = rm;
  }

  /** Call after each submission. A stamp that is not 0 is one that Hadoop has just written. */
  void noteStamps() throws Exception {
    for (CSQueue queue : queues()) {
      if (Reflect.<Long>call(queue, "getLastSubmittedTimestamp") != 0) stamped.put(queue, now);
      Reflect.call(queue, "setLastSubmittedTimestamp", 0L);
    }
  }

  /** The monitor's thread would call the policy at the start, and then at a fixed rate. */
  void pass(long milliseconds) throws Exception {
    long end = now + milliseconds;
    SchedulingEditPolicy policy = rm.deletionPolicy;
    while (policy != null && (now += policy.getMonitoringInterval() - now % policy.getMonitoringInterval()) <= end) {
      policy.editSchedule();
      for (CSQueue queue : queues()) {
        Reflect.call(queue, "setLastSubmittedTimestamp", Time.monotonicNow() - now + stamped.getOrDefault(queue, NEVER));
      }
      rm.events.runUntilIdle();
      for (CSQueue queue : queues()) Reflect.call(queue, "setLastSubmittedTimestamp", 0L);
    }
    now = end;
  }

  private Iterable<CSQueue> queues() {
    var manager = ((CapacityScheduler) rm.getResourceScheduler()).getCapacitySchedulerQueueManager();
    return rm.deletionPolicy == null ? List.of() : manager.getQueues().values();
  }
}
