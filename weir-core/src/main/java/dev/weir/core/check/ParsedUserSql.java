package dev.weir.core.check;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.TableName;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.lineage.ColumnTracer;
import dev.weir.core.lineage.QueryTerm;
import dev.weir.core.lineage.QueryTree;
import dev.weir.core.macro.Macros;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Holds SQL from a contract, parsed and confined to the tables that it may read. */
public final class ParsedUserSql {
  private final Ref.Code code;
  private final QueryReferences reads;

  /** This holds the columns of each bound table, under the name that the query has for it. */
  private final Map<String, List<ColumnName>> bound = new HashMap<>();

  private final Map<String, Dataset> inputs = new LinkedHashMap<>();

  private ParsedUserSql(Ref.Code code, QueryReferences reads) {
    this.code = code;
    this.reads = reads;
  }

  public static ParsedUserSql inspect(Engine engine, Ref.Code code) {
    QueryReferences reads;
    try {
      reads = engine.inspect(code.asQuery(engine));
    } catch (EngineException e) {
      throw located(engine, List.of(code), e);
    }
    if (!reads.externalFunctions().isEmpty()) {
      throw code.errorAtName(
          reads.externalFunctions().iterator().next(),
          "SQL in a contract can read only the project's tables, not "
              + Names.list(reads.externalFunctions())
              + "().");
    }
    return new ParsedUserSql(code, reads);
  }

  /** Returns the columns of a relation that uses the SQL. An error points at the SQL. */
  public Schema describe(Engine engine, Relation relation) {
    return describe(engine, relation, List.of());
  }

  /** Does the same for a relation that also uses other SQL, where the error may lie. */
  Schema describe(Engine engine, Relation relation, List<Ref.Code> others) {
    try {
      return engine.describe(relation);
    } catch (EngineException e) {
      // The engine lists a struct's fields when one is misspelled.
      var keys = SensitiveStructKeys.of(List.copyOf(inputs.values()), code.node().text());
      throw located(engine, Sql.concat(List.of(code), others), e).reworded(keys::hideIn);
    }
  }

  private static WeirException located(Engine engine, List<Ref.Code> codes, EngineException e) {
    Ref.Code code =
        Lists.find(codes, each -> each.placeOf(e, engine).isPresent()).orElse(codes.get(0));
    return e.fault() == EngineException.Fault.QUERY
        ? code.error(e, engine, "the SQL is wrong: " + e.getMessage())
        : code.explain(e, engine);
  }

  public Relation query() {
    return new Relation.UserQuery(reads.statement());
  }

  /** Returns its parse tree, in which {@code table} stands for the rows that are being checked. */
  public QueryTree treeOn(String table) {
    QueryTree rows = new QueryTree.Table(table, true);
    QueryTree tree =
        reads.tree() instanceof QueryTree.UsingFirst marked ? marked.query() : reads.tree();
    return !code.isQuery() && tree instanceof QueryTree.Project expression
        ? new QueryTree.Project(
            new QueryTree.Aliased(rows, table, List.of()), expression.items(), List.of())
        : new QueryTree.With(Ref.Code.BATCH_TABLE, rows, tree);
  }

  public boolean readsBatch() {
    return reads.tables().contains(TableName.of(Ref.Code.BATCH_TABLE));
  }

  /** Returns the tables that it reads, as {@code known} spells them. */
  public List<String> tables(Set<String> known) {
    return reads.tables().stream()
        .map(TableName::toString)
        .filter(name -> !name.equals(Ref.Code.BATCH_TABLE))
        .map(
            name ->
                Lists.find(known, name::equalsIgnoreCase)
                    .orElseThrow(() -> code.errorAtName(name, unknownTable(name, known))))
        .toList();
  }

  static String unknownTable(String name, Set<String> known) {
    String howToName = "name its project with -C DIR or its file with --table " + name + "=FILE.";
    String advice =
        known.size() > 1 ? Names.suggest(name, known) : "To check a file against it, " + howToName;
    return "there is no table '" + name + "'. " + advice;
  }

  /** Returns those columns of a schema that the SQL names. */
  public List<String> mentioned(Schema schema) {
    return Lists.filter(
        schema.names(), name -> reads.columns().contains(name.toLowerCase(Locale.ROOT)));
  }

  /** Binds the tables that it reads, and the rows being checked. */
  void bind(Engine engine, CheckScope scope) {
    bind(engine, scope.tables());
    if (readsBatch()) {
      bind(engine, Ref.Code.BATCH_TABLE, scope.table(), scope.batch());
    }
  }

  /** Binds the tables that it reads. */
  public void bind(Engine engine, Tables tables) {
    for (String name : tables(tables.names())) {
      Dataset table = tables.find(name).orElse(null);
      if (table == null) {
        throw WeirException.couldNotRun(
            name + " has no published rows yet, and its contract does not declare its columns.");
      }
      Macros.refuseCapture(code.node(), name, table::schema);
      bind(engine, name, name, table);
    }
  }

  private void bind(Engine engine, String name, String table, Dataset data) {
    engine.bind(TableName.of(name), data.visible());
    inputs.put(table, data);
    bound.put(
        name.toLowerCase(Locale.ROOT),
        Lists.map(data.schema().names(), column -> new ColumnName(table, column)));
  }

  Map<String, Dataset> inputs() {
    return inputs;
  }

  /** Returns the columns of the bound tables that each column of the result comes from. */
  public Map<String, Set<ColumnName>> lineage(Schema result) {
    List<Set<ColumnName>> sources = ColumnTracer.sources(reads.tree(), bound, result.names());
    Map<String, Set<ColumnName>> byName = new LinkedHashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      byName
          .computeIfAbsent(result.fields().get(i).name(), unused -> new TreeSet<>())
          .addAll(sources.get(i));
    }
    return byName;
  }

  /** Returns the names of the columns that the SQL mentions, in lower case. */
  public Set<String> mentioned() {
    return reads.columns();
  }

  /**
   * Returns the names that an expression surely takes for columns of its row, in lower case. A
   * struct's member and a lambda's parameter are not among them.
   */
  public Set<String> rowColumns() {
    Set<String> names = new TreeSet<>();
    if (reads.tree() instanceof QueryTree.Project project) {
      project.items().forEach(item -> addColumns(item.term(), names));
    }
    return names;
  }

  private static void addColumns(QueryTerm term, Set<String> names) {
    if (term instanceof QueryTerm.Name name) {
      names.add(name.parts().get(0).toLowerCase(Locale.ROOT));
    } else if (term instanceof QueryTerm.Call call) {
      call.arguments().forEach(argument -> addColumns(argument, names));
    } else if (term instanceof QueryTerm.Count count) {
      addColumns(count.argument(), names);
    } else if (term instanceof QueryTerm.Match match) {
      addColumns(match.left(), names);
      addColumns(match.right(), names);
    } else if (term instanceof QueryTerm.Tuple tuple) {
      tuple.members().forEach(member -> addColumns(member, names));
    }
  }

  /** Returns the SQL as an expression, which must read nothing but its own row. */
  public Expr ofOneRow(Engine engine) {
    if (!reads.tables().isEmpty()) {
      throw code.node().error("this SQL can read only the columns of one record, and no table.");
    }
    return new Expr.UserSql(code.sql(engine));
  }
}
