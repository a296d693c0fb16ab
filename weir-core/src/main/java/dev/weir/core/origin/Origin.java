package dev.weir.core.origin;

import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's rows come from, as its contract's {@code from} says. There are four kinds: a
 * {@link Source} of files, a {@link Feed} that is read from a cursor, a {@link Topic} of messages,
 * and a {@link Product} that is built from other tables. Each kind overrides what it does
 * differently.
 */
public sealed interface Origin permits Source, Feed, Topic, Product, Origin.None {
  /** The origin of a contract without {@code from}, which only {@code weir check} can use. */
  record None() implements Origin {}

  static Origin none() {
    return new None();
  }

  default Optional<Source> asSource() {
    return Optional.empty();
  }

  default Optional<Feed> asFeed() {
    return Optional.empty();
  }

  default Optional<Topic> asTopic() {
    return Optional.empty();
  }

  default Optional<Product> asProduct() {
    return Optional.empty();
  }

  /** Returns the kind of load for a contract that leaves {@code load} out. */
  default Load.Mode usualLoad(boolean hasKey) {
    return Load.Mode.APPEND;
  }

  /**
   * Returns this origin for a table that loads in the given way, or throws if it cannot serve one.
   */
  default Origin under(Load.Mode mode) {
    return this;
  }

  /** Tells whether it delivers messages, which may omit columns and may delete keys. */
  default boolean deliversMessages() {
    return false;
  }

  /** Returns how to read the files that it delivers. */
  default ReadOptions readOptions() {
    return ReadOptions.NONE;
  }

  /** Returns what the dates and numbers in its paths say about the order of its deliveries. */
  default FileOrder order() {
    return FileOrder.ARRIVAL;
  }

  /** Returns the path of the manifest that must list a delivery, if the contract declares one. */
  default Optional<String> manifestOf(String path) {
    return Optional.empty();
  }

  /** Returns the tables that it is built from, each of which is one of those known. */
  default List<String> inputs(Engine engine, Set<String> known) {
    return List.of();
  }

  /** Returns the inputs that it reads as of one moment, which is the lowest of their watermarks. */
  default List<Node> aligned() {
    return List.of();
  }

  /** Tells whether it needs each version of its inputs' rows, which the lake then keeps for it. */
  default boolean readsLogs() {
    return false;
  }

  /** Returns the hubs and links whose hash keys a vault table has. */
  default List<String> hashKeys() {
    return List.of();
  }

  /** Returns the hub or link that a vault table is, if it is no satellite. */
  default Optional<String> hubOrLink() {
    return Optional.empty();
  }

  /** Says in a sentence for Data Docs how the table gets its deliveries. */
  default String describe() {
    return "";
  }

  /** Says in a sentence how to clear a block that a delivery's own records have caused. */
  default String adviceOnBlock(Outcome block, String contractFile) {
    return "Put a corrected file at "
        + block.path()
        + " or change "
        + contractFile
        + ", then run again.";
  }

  /** Returns an error of its query without the values of the query's environment variables. */
  default String hideVariables(String message) {
    return message;
  }

  /**
   * What an origin reads, as OpenLineage names it.
   *
   * @param server null unless the settings spell it out
   */
  record Name(@Nullable String server, String name) {}

  /** Returns nothing for files and products, because their places are known. */
  default Optional<Name> lineageName(Settings project, String table) {
    return Optional.empty();
  }
}
