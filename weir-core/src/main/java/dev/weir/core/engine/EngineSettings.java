package dev.weir.core.engine;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.store.ObjectStore;
import java.time.Clock;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says which engine to use, and how.
 *
 * @param name null for the default
 * @param memoryBytes the most memory for the engine, or 0 to let it choose
 * @param objects opens the store for data at {@code s3://} locations
 * @param clock gives the time to checks, to users' SQL and to deliveries as they arrive
 */
public record EngineSettings(
    @Nullable String name,
    long memoryBytes,
    Progress progress,
    Supplier<ObjectStore> objects,
    Clock clock) {
  public static final EngineSettings DEFAULT = new EngineSettings(null, 0, Progress.NONE);

  private static final Pattern SIZE =
      Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]+)?) ?([MGT])i?B?");
  private static final long LEAST_MEMORY = 128L << 20;

  /** Uses the object store that this process's environment variables name. */
  public EngineSettings(@Nullable String name, long memoryBytes, Progress progress) {
    this(
        name,
        memoryBytes,
        progress,
        () -> ObjectStore.open(new Environment(System.getenv()), null));
  }

  public EngineSettings(
      @Nullable String name, long memoryBytes, Progress progress, Supplier<ObjectStore> objects) {
    this(name, memoryBytes, progress, objects, Clock.systemUTC());
  }

  public EngineSettings with(Supplier<ObjectStore> store) {
    return new EngineSettings(name, memoryBytes, progress, store, clock);
  }

  public EngineSettings with(Clock other) {
    return new EngineSettings(name, memoryBytes, progress, objects, other);
  }

  /** Returns these settings, with what they leave open taken from the others. */
  public EngineSettings or(EngineSettings others) {
    String engine = name != null ? name : others.name;
    long memory = memoryBytes != 0 ? memoryBytes : others.memoryBytes;
    return new EngineSettings(engine, memory, progress, objects, clock);
  }

  /** Opens a session in a scratch folder. Closing the session removes the folder. */
  public EngineSession open(Supplier<Scratch> folder) {
    EngineProvider provider = EngineProvider.named(name == null ? EngineProvider.DEFAULT : name);
    Scratch scratch = folder.get();
    Engine engine =
        new LazyEngine(() -> provider.open(scratch, memoryBytes, progress), provider.isCluster());
    return new EngineSession(engine, scratch, progress, PlannerSettings.DEFAULT, objects, clock);
  }

  public static long memory(Node size) {
    return bytes(size, "memory");
  }

  /** Reads a size in bytes, such as 2GB. An error calls it an amount of {@code what}. */
  public static long bytes(Node size, String what) {
    Matcher parts = SIZE.matcher(size.text());
    long bytes =
        parts.matches()
            ? (long)
                (Double.parseDouble(parts.group(1))
                    * Math.pow(1024, 2 + "MGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT))))
            : 0;
    if (bytes < LEAST_MEMORY) {
      throw size.expected("an amount of " + what + " from 128MB up, such as 2GB");
    }
    return bytes;
  }
}
