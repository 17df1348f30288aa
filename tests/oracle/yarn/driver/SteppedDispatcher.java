import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;

/** Delivers the ResourceManager's events on the driver's thread, so that answers do not depend on timing. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class SteppedDispatcher implements Dispatcher {
  private final BlockingQueue<Event> waiting = new LinkedBlockingQueue<>();
  private final Map<Class<?>, List<EventHandler>> handlers = new HashMap<>();

  @Override
  public EventHandler<Event> getEventHandler() {
    return waiting::add;
  }

  @Override
  public void register(Class<? extends Enum> type, EventHandler handler) {
    handlers.computeIfAbsent(type, unused -> new ArrayList<>()).add(handler);
  }

  /** The state store answers from a thread of its own, so an empty queue does not mean that the work is done. */
  void runUntil(BooleanSupplier done) throws InterruptedException {
    while (!waiting.isEmpty() || !done.getAsBoolean()) {
      Event event = waiting.poll(60, TimeUnit.SECONDS);
      if (event == null) throw new AssertionError("The ResourceManager stopped making progress");
      for (EventHandler handler : handlers.getOrDefault(event.getType().getDeclaringClass(), List.of())) {
        handler.handle(event);
      }
    }
  }
}
