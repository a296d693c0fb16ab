package dev.weir.core.check;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.SqlReads;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** SQL from a contract, parsed and confined to the tables that it may read. */
public final class UserCode {
  private final Ref.Code code;
  private final SqlReads reads;

  private UserCode(Ref.Code code, SqlReads reads) {
    this.code = code;
    this.reads = reads;
  }

  public static UserCode inspect(Engine engine, Ref.Code code) {
    SqlReads reads;
    try {
      reads = engine.inspect(code.asQuery(engine));
    } catch (EngineException e) {
      throw located(code, e);
    }
    if (!reads.outside().isEmpty()) {
      throw code.node()
          .error(
              "SQL in a contract can read only the project's tables, not "
                  + Names.list(reads.outside())
                  + "().");
    }
    return new UserCode(code, reads);
  }

  /** The columns of a relation that holds the code, with any error pointed at that. */
  public static Schema describe(Engine engine, Ref.Code code, Relation relation) {
    try {
      return engine.describe(relation);
    } catch (EngineException e) {
      throw located(code, e);
    }
  }

  private static WeirException located(Ref.Code code, EngineException e) {
    return e.fault() == EngineException.Fault.QUERY
        ? code.node().error("the SQL is wrong: " + e.getMessage())
        : e;
  }

  public Relation query() {
    return new Relation.UserQuery(reads.statement());
  }

  public boolean readsBatch() {
    return reads.tables().contains(TableName.of(Ref.Code.BATCH_TABLE));
  }

  /** The tables that it reads, as {@code known} spells them. */
  public List<String> tables(Set<String> known) {
    return reads.tables().stream()
        .map(TableName::toString)
        .filter(name -> !name.equals(Ref.Code.BATCH_TABLE))
        .map(
            name ->
                known.stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> unknownTable(code.node(), name, known)))
        .toList();
  }

  static WeirException unknownTable(Node place, String name, Set<String> known) {
    return place.error(
        "there is no table '"
            + name
            + "'. "
            + (known.size() > 1
                ? Names.suggest(name, known)
                : "To check a file against it, name its project with -C DIR or its file with"
                    + " --table "
                    + name
                    + "=FILE."));
  }

  /** The columns of a schema that it names. */
  public List<String> mentioned(Schema schema) {
    return schema.names().stream()
        .filter(name -> reads.columns().contains(name.toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** Binds the rows being checked as well. */
  Set<String> bind(Engine engine, Scope scope) {
    Set<String> sensitive = bind(engine, scope.tables());
    if (readsBatch()) {
      engine.bind(TableName.of(Ref.Code.BATCH_TABLE), scope.batch().visible());
      sensitive.addAll(scope.batch().sensitive());
    }
    return sensitive;
  }

  /** Binds the tables that it reads, and returns their sensitive columns. */
  public Set<String> bind(Engine engine, Tables tables) {
    Set<String> sensitive = new HashSet<>();
    for (String name : tables(tables.names())) {
      Dataset table =
          tables
              .find(name)
              .orElseThrow(
                  () ->
                      WeirException.couldNotRun(
                          name
                              + " has no published rows yet, and its contract does not declare its"
                              + " columns."));
      engine.bind(TableName.of(name), table.visible());
      sensitive.addAll(table.sensitive());
    }
    return sensitive;
  }

  /**
   * The columns of the result that could hold something of the sensitive inputs. Once the query
   * names one, that is all of them; through a plain {@code *} they keep their names.
   */
  public Set<String> tainted(Schema result, Set<String> sensitiveInputs) {
    List<String> inputs =
        sensitiveInputs.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    boolean all =
        !inputs.isEmpty()
            && (reads.wholeRows() || inputs.stream().anyMatch(reads.columns()::contains));
    return result.names().stream()
        .filter(name -> all || inputs.stream().anyMatch(name.toLowerCase(Locale.ROOT)::startsWith))
        .collect(Collectors.toSet());
  }
}
