package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.settings.Invocation;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the rows that a condition matches, and those that reference them in turn. */
final class RowFinder {
  private final LakeView view;
  private final LakeRewrite stored;
  private final EraseRequest request;
  private final Map<String, RowSelection> selections = new LinkedHashMap<>();
  private List<String> columns = List.of();

  RowFinder(LakeView view, LakeRewrite stored, EraseRequest request) {
    this.view = view;
    this.stored = stored;
    this.request = request;
  }

  /** Returns the table that was named, and then each other one that loses rows. */
  List<RowSelection> selections() {
    return Lists.filter(
        selections.values(), each -> !each.isEmpty() || each == of(request.table()));
  }

  /** Returns the columns that the condition names. */
  List<String> columns() {
    return columns;
  }

  RowSelection of(String table) {
    return selections.computeIfAbsent(
        table,
        unused ->
            new RowSelection(
                view.session(),
                new RowVersions(view, stored, table, RowVersions.copiesOf(view.lake(), table))));
  }

  void match(Ref.Code code) {
    // A syntax error is reported before any raw copy is read.
    ParsedUserSql sql = ParsedUserSql.inspect(view.engine(), code);
    RowSelection selection = of(request.table());
    RowVersions versions = selection.versions();
    if (versions.schema().fields().isEmpty()) {
      return;
    }
    columns = sql.mentioned(versions.schema());
    Expr condition = condition(code, versions.schema());
    try {
      if (selection.addWithVersions(
          versions.all().where(Sql.and(condition, isDecided(condition, versions))))) {
        follow(request.table());
      }
    } catch (EngineException e) {
      WeirException located = code.explain(e, view.engine());
      throw (versions.contract().hidden().isEmpty() ? located : located.withoutData())
          .reworded(message -> message + " Nothing was erased.");
    }
  }

  private Expr condition(Ref.Code code, Schema schema) {
    ParsedUserSql sql = ParsedUserSql.inspect(view.engine(), code);
    sql.bind(view.engine(), view.published());
    Expr condition = new Expr.UserSql(code.node().text());
    Type type =
        sql.describe(view.engine(), new Relation.Empty(schema).select(condition.as("condition")))
            .fields()
            .get(0)
            .type();
    if (!type.equals(Type.BOOLEAN)) {
      throw code.node()
          .error("the SQL must be a condition that is true or false, but it gives " + type + ".");
    }
    return condition;
  }

  /** A delete has no e-mail address, and must not match {@code email is null} for that reason. */
  private Expr isDecided(Expr condition, RowVersions versions) {
    Relation blank =
        Select.from(versions.all())
            .first(1)
            .select(
                Lists.map(
                    versions.schema().fields(),
                    field -> Sql.NULL.cast(field.type()).as(field.name())));
    return view.engine().count(blank.where(condition)) == 0
        ? Sql.TRUE
        : Sql.or(
            RowVersions.Kind.LOADED.isOfRow(),
            RowVersions.Kind.UNLOADED.isOfRow(),
            Sql.and(Sql.columns(columns).stream().map(Expr::isNotNull)));
  }

  private void follow(String table) {
    RowSelection parent = of(table);
    RowVersions versions = parent.versions();
    Function<Relation, Dataset> typed = versions::dataset;
    var unused =
        follow(
            table,
            List.of(
                new Loss(typed.apply(parent.erased()), typed.apply(parent.kept())),
                new Loss(
                    typed.apply(versions.latest().where(parent.goes())),
                    typed.apply(versions.latest().where(Sql.not(parent.goes()))))));
  }

  /** Holds the rows that a parent loses, and those that it keeps beside them. */
  record Loss(Dataset erased, Dataset kept) {}

  /** Adds the rows that would lose their parents in a table, and tells whether there are any. */
  boolean follow(String parent, List<Loss> losses) {
    boolean hasGrown = false;
    for (Contract child : view.project().contracts().values()) {
      for (Check check : child.checks()) {
        if (!child.isProduct()
            && check.type() == KeyChecks.REFERENCES
            && check.args().get(KeyChecks.TO).get(0).table().equals(parent)) {
          RowSelection selection = of(child.table());
          Relation orphans = orphans(selection, check, losses);
          if (view.engine().count(orphans) > 0) {
            refuseUnlessCascading(parent, selection, check, orphans);
            hasGrown = true;
            if (selection.addReferencing(orphans)) {
              follow(child.table());
            }
          }
        }
      }
    }
    return hasGrown;
  }

  private Relation orphans(RowSelection child, Check reference, List<Loss> losses) {
    List<String> to =
        Lists.map(reference.args().get(KeyChecks.TO), ref -> requireNonNull(ref.column()));
    RowVersions versions = child.versions();
    if (versions.all().isKnownEmpty()
        || !has(versions.schema(), reference.columns())
        || !has(losses.get(0).erased().schema(), to)) {
      return Position.NONE;
    }
    Dataset rows = versions.dataset(child.kept()).withPaths(reference.columns());
    List<Expr> tests = new ArrayList<>();
    for (Loss loss : losses) {
      Dataset erased = loss.erased().withPaths(to);
      List<Expr> own = new ArrayList<>();
      List<Expr> theirs = new ArrayList<>();
      for (int i = 0; i < to.size(); i++) {
        Operand column = rows.column(reference.columns().get(i));
        own.add(column.comparableTo(erased.column(to.get(i))).value());
        theirs.add(erased.column(to.get(i)).comparableTo(column).value());
      }
      Relation lost =
          erased.rows().where(Sql.not(Sql.foundIn(theirs, loss.kept().withPaths(to).rows())));
      tests.add(
          Sql.and(
              Sql.and(own.stream().map(Expr::isNotNull)),
              Sql.foundIn(own, view.session().materialize(lost).rows(), theirs)));
    }
    Expr isJudged =
        reference.where() instanceof RowFilter.InSql filter
            ? condition(filter.code(), versions.schema())
            : Sql.TRUE;
    Relation found = rows.rows().where(Sql.or(tests.stream())).where(isJudged);
    return view.session()
        .materialize(found.columns(versions.dataset(found).schema().names()))
        .rows();
  }

  private static boolean has(Schema schema, List<String> paths) {
    return paths.stream().allMatch(path -> schema.has(ColumnPath.rootOf(path, schema.names())));
  }

  private void refuseUnlessCascading(
      String parent, RowSelection child, Check check, Relation orphans) {
    if (request.cascades()) {
      return;
    }
    List<Expr> digest = List.of(ErasedRows.digest(child.versions().schema().names()));
    long present =
        view.engine().count(child.versions().latest().where(Sql.foundIn(digest, orphans)));
    String table = child.versions().contract().table();
    String rows =
        present == 0
            ? "Earlier or unpublished rows of " + table + " reference"
            : Plural.of(present, "row")
                + " of "
                + table
                + (present == 1 ? " references" : " reference");
    throw WeirException.invalid(
        "%s rows of %s that would go, by %s. Nothing was erased. To erase those too: weir erase %s"
            + " --where %s --cascade",
        rows,
        parent,
        Names.list(check.columns()),
        request.table(),
        Invocation.word(request.where()));
  }
}
