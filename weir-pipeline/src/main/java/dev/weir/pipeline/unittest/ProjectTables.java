package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Product;
import dev.weir.core.project.Project;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Knows what the contracts alone say of each table: what it reads, and its columns. It looks only
 * at the tables that it is asked about, so that a broken query stops no test that does not need it.
 */
final class ProjectTables {
  private final EngineSession session;
  private final Project project;
  private final Map<String, PartialTable> columns = new HashMap<>();
  private final Set<String> describing = new HashSet<>();

  ProjectTables(EngineSession session, Project project) {
    this.session = session;
    this.project = project;
  }

  Project project() {
    return project;
  }

  /** Returns the tables that a product is built from. */
  List<String> inputs(String table) {
    return project.contract(table).origin().inputs(session.engine(), project.contracts().keySet());
  }

  /** Returns the other tables that some of a table's checks read. */
  Set<String> readBy(List<Check> checks, String table) {
    Set<String> read = new TreeSet<>();
    checks.forEach(
        check -> read.addAll(check.tables(session.engine(), project.contracts().keySet())));
    read.remove(table);
    return read;
  }

  /** Returns a table's columns, without rows. */
  PartialTable columnsOf(String table) {
    PartialTable known = columns.get(table);
    if (known == null) {
      known = describe(project.contract(table));
      columns.put(table, known);
    }
    return known;
  }

  private PartialTable describe(Contract contract) {
    PartialTable built =
        contract.declared().isPresent()
            ? null
            : contract.origin().asProduct().flatMap(each -> describe(contract, each)).orElse(null);
    Map<String, Field> fields = new LinkedHashMap<>();
    Set<String> guessed = new HashSet<>();
    if (built != null) {
      for (Field field : built.schema().fields()) {
        fields.put(
            field.name(),
            new Field(field.name(), field.type().stored().orElse(PartialTable.UNTYPED)));
      }
      guessed.addAll(built.guessed());
    }
    for (ColumnSpec column : contract.columns()) {
      fields.putIfAbsent(column.name(), new Field(column.name(), PartialTable.UNTYPED));
      if (column.type() != null) {
        fields.put(column.name(), new Field(column.name(), column.type()));
        guessed.remove(column.name());
      }
    }
    Collection<String> names =
        contract.listsAllColumns()
            ? Lists.map(contract.columns(), ColumnSpec::name)
            : fields.keySet();
    Schema schema = new Schema(Lists.map(names, name -> requireNonNull(fields.get(name))));
    boolean isOpen = !contract.listsAllColumns() && (built == null || built.isOpen());
    return new PartialTable(Position.NONE, schema, guessed, isOpen);
  }

  /** Describes a product's rows over empty inputs. If it cannot be built, they stay unknown. */
  private Optional<PartialTable> describe(Contract contract, Product product) {
    if (!describing.add(contract.table())) {
      return Optional.empty();
    }
    try {
      Map<String, PartialTable> inputs = new LinkedHashMap<>();
      inputs(contract.table()).forEach(input -> inputs.put(input, columnsOf(input).emptied()));
      PartialTable built = new PartialBuild(session, project, product, inputs).rows();
      return Optional.of(built.untyping(built.typedAsNull(session.engine())));
    } catch (WeirException reportedByItsOwnTests) {
      return Optional.empty();
    }
  }
}
