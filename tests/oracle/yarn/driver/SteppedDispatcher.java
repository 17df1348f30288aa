import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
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

  void runUntilIdle() {
    for (Event event; (event = waiting.poll()) != null; ) {
      for (EventHandler handler : handlers.getOrDefault(event.getType().getDeclaringClass(), List.of())) {
        handler.handle(event);
      }
    }
  }
}
