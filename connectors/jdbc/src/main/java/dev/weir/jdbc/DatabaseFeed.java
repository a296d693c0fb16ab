package dev.weir.jdbc;

import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Feed;
import dev.weir.core.origin.Load;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import dev.weir.jdbc.file.SnapshotFile;
import dev.weir.jdbc.file.SnapshotFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds a contract's {@code from: database}, which is a table or a query of a connection.
 *
 * @param written the contract's `table` or `query`
 * @param incremental as the contract gives it, if it does
 */
record DatabaseFeed(
    Node connection, Selection rows, Node written, @Nullable Node incremental, Load.Mode mode)
    implements Feed {
  @Override
  public String group() {
    return connection.text();
  }

  @Override
  public Optional<Name> lineageName(Settings project, String table) {
    Optional<Node> settings = project.file().get("connections").flatMap(all -> all.get(group()));
    return Optional.of(
        rows.isQuery()
            ? new Name(null, group() + "/" + table)
            : LineageNames.of(group(), settings.orElse(connection), rows.text()));
  }

  @Override
  public String adviceOnBlock(Outcome block, String contractFile) {
    return "Correct the rows in the database or change " + contractFile + ", then run again.";
  }

  @Override
  public String hideVariables(String message) {
    return written.hideVariables(message);
  }

  @Override
  public String extension() {
    return SnapshotFormat.EXTENSION;
  }

  @Override
  public boolean isWhole() {
    return mode != Load.Mode.APPEND && !asksForIncrements();
  }

  /**
   * Treats a column's name as true. People give one by habit, but no column shows a late commit.
   */
  private boolean asksForIncrements() {
    return incremental != null
        && (incremental.kind() == Node.Kind.MAP || !incremental.text().matches("(?i)false|no|off"));
  }

  @Override
  public Load.Mode usualLoad(boolean hasKey) {
    return !asksForIncrements() ? Load.Mode.REPLACE : hasKey ? Load.Mode.MERGE : Load.Mode.APPEND;
  }

  @Override
  public Feed under(Load.Mode load) {
    if (incremental != null
        && load == (asksForIncrements() ? Load.Mode.REPLACE : Load.Mode.APPEND)) {
      throw incremental.error(
          (load == Load.Mode.REPLACE
                  ? "under load: replace, an incremental read would drop all earlier rows."
                  : "under load: append, each whole read would add all rows again.")
              + " Remove 'incremental' or 'load'.");
    }
    return new DatabaseFeed(connection, rows, written, incremental, load);
  }

  @Override
  public List<String> keyInDoubt(DataFile delivery) {
    return delivery.extension().equals(SnapshotFormat.EXTENSION)
        ? SnapshotFile.read(delivery).keyInDoubt()
        : List.of();
  }

  @Override
  public Session open(Settings project, List<Feed> group, EngineSession session) {
    session.progress().step("Connecting to " + group());
    List<Selection> selections = group.stream().map(feed -> ((DatabaseFeed) feed).rows()).toList();
    Node settings = project.connection(connection);
    return new DatabaseSession(
        DatabaseSession.snapshotOf(settings, project.environment(), selections), session);
  }
}
