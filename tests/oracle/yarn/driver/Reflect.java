import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reaches members by name, so that one driver serves Hadoop releases whose classes differ. */
final class Reflect {
  private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<>() {
    @Override
    protected Map<String, List<Method>> computeValue(Class<?> start) {
      Map<String, List<Method>> byName = new HashMap<>();
      for (Class<?> type = start; type != null; type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          byName.computeIfAbsent(method.getName(), unused -> new ArrayList<>()).add(method);
        }
      }
      return byName;
    }
  };

  static boolean has(Object target, String name) {
    return METHODS.get(target.getClass()).containsKey(name);
  }

  static boolean isA(Object target, String simpleName) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getSimpleName().equals(simpleName)) return true;
    }
    return false;
  }

  @SuppressWarnings("unchecked")
  static <T> T call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : METHODS.get(target.getClass()).getOrDefault(name, List.of())) {
      if (method.getParameterCount() != arguments.length) continue;
      method.setAccessible(true);
      try {
        return (T) method.invoke(target, adapt(method, arguments));
      } catch (InvocationTargetException thrown) {
        throw (Exception) thrown.getCause();
      }
    }
    throw new NoSuchMethodError(target.getClass().getName() + "." + name);
  }

  @SuppressWarnings("unchecked")
  static <T> T field(Object target, String name) throws Exception {
    return (T) find(target, name).get(target);
  }

  static void set(Object target, String name, Object value) throws Exception {
    find(target, name).set(target, value);
  }

  private static Field find(Object target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldError(target.getClass().getName() + "." + name);
  }

  /** Each release takes more of its queue paths as QueuePath objects instead of strings. */
  private static Object[] adapt(Method method, Object[] arguments) throws Exception {
    Object[] adapted = arguments.clone();
    for (int i = 0; i < adapted.length; i++) {
      Class<?> wanted = method.getParameterTypes()[i];
      if (wanted.getSimpleName().equals("QueuePath") && adapted[i] instanceof String) {
        adapted[i] = wanted.getConstructor(String.class).newInstance(adapted[i]);
      }
    }
    return adapted;
  }
}
