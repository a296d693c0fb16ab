import com.sun.management.GarbageCollectionNotificationInfo;
import dev.weir.api.Suite;
import dev.weir.api.Validation;
import dev.weir.spark.WeirSpark;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/**
 * Times a check by Weir or by the kit's DeequCheck, from the moment that a session is up, and
 * prints a row of a Markdown table. Usage: Weir|Deequ SUITE.json DATA.parquet...
 */
public final class SparkTiming extends SparkListener {
  private final long started = System.currentTimeMillis();
  private final double cpuAtStart = cpuSeconds();
  private final AtomicLong heap = new AtomicLong();
  private final String tool;
  private long jobs;
  private long rowsRead;
  private long shuffled;
  private long results;

  private SparkTiming(String tool) {
    this.tool = tool;
  }

  public static void main(String[] args) {
    for (int i = 2; i < args.length; i++) {
      time(args[0], i == 2 ? "first" : "later", Path.of(args[1]), args[i]);
    }
  }

  private static void time(String tool, String turn, Path suite, String data) {
    // DeequCheck finds this session, and stops it when it is done.
    SparkSession spark =
        SparkSession.builder()
            .master(System.getProperty("spark.master", "local[*]"))
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 4)
            .getOrCreate();
    spark.sql("select 1").collectAsList();
    SparkTiming timing = new SparkTiming(tool + ", " + turn);
    timing.watchHeap();
    spark.sparkContext().addSparkListener(timing);
    if (tool.equals("Deequ")) {
      DeequCheck.main(new String[] {data});
    } else {
      Validation result = WeirSpark.check(spark.read().parquet(data), Suite.load(suite));
      System.out.println(result.toJson());
      if (result.checks().stream().anyMatch(check -> check.status().couldNotRun())) {
        System.exit(1);
      }
      spark.stop();
    }
  }

  /** The most that any collection leaves. */
  private void watchHeap() {
    var pools =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();
    for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener(
              (event, unused) -> {
                var after =
                    GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
                        .getGcInfo()
                        .getMemoryUsageAfterGc();
                heap.accumulateAndGet(
                    pools.stream().mapToLong(pool -> after.get(pool).getUsed()).sum(), Math::max);
              },
              null,
              null);
    }
  }

  private static double cpuSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    jobs++;
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    TaskMetrics metrics = task.taskMetrics();
    rowsRead += metrics.inputMetrics().recordsRead();
    shuffled += metrics.shuffleWriteMetrics().bytesWritten();
    results += metrics.resultSize();
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %d | %.1fM | %.1f MB | %.2f MB | %.0f MB |%n",
        tool,
        (end.time() - started) / 1e3,
        cpuSeconds() - cpuAtStart,
        jobs,
        rowsRead / 1e6,
        shuffled / 1e6,
        results / 1e6,
        heap.get() / 1e6);
  }
}
