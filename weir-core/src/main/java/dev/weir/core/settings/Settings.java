package dev.weir.core.settings;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.macro.Macros;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a project's folder and its {@code weir.yml}, which is all that reading its lake needs.
 *
 * @param file all of {@code weir.yml}; each part of Weir reads its own key
 */
public record Settings(
    Path root,
    LakePlace place,
    EngineSettings engine,
    Node file,
    Environment environment,
    Invocation invocation) {
  private static final List<String> KEYS =
      List.of(
          "lake",
          "catalog",
          "engine",
          "memory",
          "connections",
          "s3",
          "notify",
          "docs",
          "retention",
          "define",
          "macros");
  public static final String FILE = "weir.yml";
  public static final String TABLES = "tables";

  public Settings(
      Path root, LakePlace place, EngineSettings engine, Node file, Environment environment) {
    this(root, place, engine, file, environment, Invocation.PLAIN);
  }

  public static boolean isProject(Path folder) {
    return Files.exists(folder.resolve(FILE)) || Files.isDirectory(folder.resolve(TABLES));
  }

  /** Reads the settings. What {@code overrides} sets wins over the file. */
  public static Settings read(Path folder, EngineSettings overrides, Environment environment) {
    return read(folder, overrides, environment, null);
  }

  /** Does the same for the lake that an option names, if one is given. */
  public static Settings read(
      Path folder, EngineSettings overrides, Environment environment, @Nullable Node otherLake) {
    Path root = folder.toAbsolutePath().normalize();
    if (!isProject(root)) {
      throw WeirException.invalid(
          "%s is not a Weir project: it has no %s. Name the project with -C DIR, or start one with:"
              + " weir init",
          root, FILE);
    }
    String text = Files.exists(root.resolve(FILE)) ? ConfigFile.read(root.resolve(FILE), FILE) : "";
    Node written = YamlParser.parseSettings(text, FILE).allowing(KEYS);
    Node file = VariableExpansion.inSettings(written, environment);
    LakePlace lake = LakePlace.read(root, file, otherLake);
    EngineSettings engine =
        new EngineSettings(
            file.get("engine").map(Node::text).orElse(null),
            file.get("memory").map(EngineSettings::memory).orElse(0L),
            Progress.NONE);
    Supplier<ObjectStore> store = () -> ObjectStore.open(environment, file.get("s3").orElse(null));
    Invocation invocation = Invocation.of(folder, otherLake == null ? null : otherLake.text());
    return new Settings(
        root, lake, overrides.or(engine).with(store), file, environment, invocation);
  }

  /** Returns the lake's folder, or the local one of a lake in S3. */
  public Path lake() {
    return place.folder();
  }

  /** Returns the location of a lake in S3, without a final slash. It also has a local folder. */
  public Optional<String> remoteLake() {
    return Optional.ofNullable(place.bucket());
  }

  /** Returns the store for {@code s3://} locations. Nothing of S3 is loaded before this call. */
  public ObjectStore objects() {
    return engine.objects().get();
  }

  /** Returns the entry of {@code connections} with this name. */
  public Node connection(Node name) {
    Node all = file.get("connections").orElse(null);
    if (all == null) {
      String entry =
          (name.mayBeSecret() ? "shop" : name.text()) + ": 'postgresql://reader@host/db'";
      throw name.error(
          FILE + " has no 'connections'. Add one there, such as connections: {" + entry + "}");
    }
    return all.require(name.oneOf("connection", all.members().keySet()));
  }

  public Macros macros() {
    return Macros.read(file.get("macros"));
  }

  public Definitions definitions() {
    return Definitions.of(file);
  }
}
