import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ExitUtil;

/** Answers one JSON request a line, each with a ResourceManager of its own. ../resourcemanager.py has the format. */
public final class Oracle {
  /** The configuration folder, which is on the class path. */
  static Path folder;

  interface Answerer {
    List<Map<String, Object>> answer(JsonNode request) throws Exception;
  }

  public static void main(String[] arguments) throws Exception {
    serve(arguments, Oracle::answer);
  }

  static void serve(String[] arguments, Answerer answerer) throws Exception {
    folder = Path.of(arguments[0]);
    PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    ExitUtil.disableSystemExit();
    DefaultMetricsSystem.setMiniClusterMode(true);
    ObjectMapper json = new ObjectMapper();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try {
      for (String line; (line = requests.readLine()) != null; ) {
        answers.println(json.writeValueAsString(answerer.answer(json.readTree(line))));
      }
    } catch (Throwable driverFault) {
      driverFault.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private static List<Map<String, Object>> answer(JsonNode request) throws Exception {
    List<Map<String, Object>> stages = new ArrayList<>();
    install(request.get("files"));
    try (Cluster cluster = new Cluster()) {
      try {
        cluster.start(request.get("nodes"));
      } catch (Exception refused) {
        return List.of(Map.of("refusal", cause(refused)));
      }
      stages.add(Map.of("queues", QueueReport.of(cluster.scheduler())));
      for (JsonNode step : request.get("steps")) {
        Map<String, Object> stage = new LinkedHashMap<>();
        stages.add(stage);
        try {
          if (step.has("files")) {
            install(step.get("files"));
            cluster.refresh();
          } else {
            if (step.has("finish")) cluster.finish(step.get("finish").asInt());
            else if (step.has("wait")) cluster.pass(step.get("wait").asLong());
            else stage.putAll(cluster.submit(step));
            if (!cluster.waiting().isEmpty()) stage.put("waiting", cluster.waiting());
          }
        } catch (Exception thrown) {
          // Thrown in the scheduler's event loop, this ends a deployed ResourceManager.
          stage.put(step.has("files") ? "refusal" : "crash", cause(thrown));
          if (isFromRollback(thrown)) stage.put("rollback failed", true);
          break;
        }
        stage.put("queues", QueueReport.of(cluster.scheduler()));
      }
    }
    return stages;
  }

  /** A refused refresh loads the old configuration again. If that fails too, its exception replaces the refusal. */
  private static boolean isFromRollback(Throwable thrown) {
    return !String.valueOf(thrown.getMessage()).startsWith("Failed to re-init queues")
        && Arrays.stream(thrown.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("reinitializeQueues"));
  }

  static void install(JsonNode files) throws Exception {
    for (File old : folder.toFile().listFiles()) Files.delete(old.toPath());
    for (Iterator<String> names = files.fieldNames(); names.hasNext(); ) {
      String name = names.next();
      Files.write(folder.resolve(name), files.get(name).binaryValue());
    }
  }

  static String cause(Throwable thrown) {
    while (thrown.getCause() != null) thrown = thrown.getCause();
    if (System.getenv("ORACLE_TRACE") != null) thrown.printStackTrace();
    return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
  }
}
