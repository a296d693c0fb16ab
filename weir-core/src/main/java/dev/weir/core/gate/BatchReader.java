package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.origin.Topic;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Status;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.SpellingMemory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns files, or a product's rows, into a typed batch under a contract. */
public final class BatchReader {
  private final EngineSession session;
  private final Contract contract;
  private final @Nullable SchemaBackfill backfill;
  private final SpellingMemory memory;

  public BatchReader(EngineSession session, Contract contract) {
    this(session, contract, null);
  }

  /** A {@code backfill} fits a delivery that has been published before to today's columns. */
  public BatchReader(EngineSession session, Contract contract, @Nullable SchemaBackfill backfill) {
    this(session, contract, backfill, SpellingMemory.NONE);
  }

  /** The {@code memory} has the spellings that the table's earlier deliveries have settled. */
  public BatchReader(
      EngineSession session,
      Contract contract,
      @Nullable SchemaBackfill backfill,
      SpellingMemory memory) {
    this.memory = memory;
    this.backfill = backfill;
    this.session = session;
    this.contract = contract;
  }

  /**
   * Reads files of one format to check them, leaving typed columns as they are unless declared.
   *
   * @throws WeirException with {@code DATA_FAILED} if they cannot be read at all
   */
  public Batch read(List<DataFile> files) {
    return read(files, Schema.NONE, UnaryOperator.identity());
  }

  public Batch read(Records records) {
    return type(
        records,
        Lists.map(contract.columns(), ColumnSpec::name),
        Schema.NONE,
        UnaryOperator.identity(),
        Map.of(),
        List.of());
  }

  /** Reads a delivery to store it; {@code known} settles what the contract leaves open. */
  public Batch load(DataFile file, Schema known) {
    return load(List.of(file), known, null);
  }

  /**
   * Reads the files of a delivery to store them. With a {@code project}, messages may get schemas
   * that its registry has gained since.
   */
  public Batch load(List<DataFile> files, Schema known, @Nullable Settings project) {
    DataFile file = files.get(0);
    if (file.extension().equals(Topic.EXTENSION)
        && Format.of(file) instanceof TopicRangeFormat format) {
      session.progress().step("Reading " + file.name());
      List<String> expected = expected(known);
      Set<String> removed = new HashSet<>(backfill == null ? Set.of() : backfill.stored());
      expected.forEach(removed::remove);
      MessageRecords messages = format.read(file, contract, expected, removed, project, session);
      return type(
          messages.records(),
          expected,
          known,
          BatchReader::storable,
          Map.of(),
          List.of(file.name()),
          messages);
    }
    return read(files, known, BatchReader::storable);
  }

  private static Type storable(Type type) {
    return type.stored().orElse(type);
  }

  private Batch read(List<DataFile> files, Schema known, UnaryOperator<Type> undeclared) {
    List<String> notes = new ArrayList<>();
    ReadOptions options = files.get(0).hints().over(contract.origin().readOptions());
    return readPlain(Unpacker.plain(files, session, notes::add), options, known, undeclared)
        .noting(notes);
  }

  private List<String> expected(Schema known) {
    List<String> declared = Lists.map(contract.columns(), ColumnSpec::name);
    return contract.listsAllColumns()
        ? declared
        : Sql.concat(known.names(), declared).stream().distinct().toList();
  }

  private Batch readPlain(
      List<DataFile> files, ReadOptions options, Schema known, UnaryOperator<Type> undeclared) {
    Format format = Format.ofAll(files);
    List<String> expected = expected(known);
    List<String> hints =
        expected.isEmpty()
            ? contract.checks().stream()
                .flatMap(check -> check.columns().stream())
                .distinct()
                .toList()
            : expected;
    session
        .progress()
        .step(
            "Reading "
                + (files.size() == 1 ? files.get(0).name() : Plural.of(files.size(), "file")));
    Records records =
        format.read(
            files, options.expecting(new DeliveredColumns(contract).describe(hints)), session);
    return type(
        backfill == null ? records : backfill.fit(records, contract, expected),
        expected,
        known,
        undeclared,
        Map.of(),
        Lists.map(files, DataFile::name));
  }

  /** Computes a product's rows once, so that what is checked is what is published. */
  public Batch build(Dataset product) {
    session.progress().step("Building " + contract.table());
    // An engine's 128-bit sum of integers may have a digit more than its type, and a cast would
    // make that null. As text it is typed strictly, like a delivered value.
    List<Field> wide =
        Lists.filter(
            product.schema().fields(),
            field -> field.type().equals(Type.decimal(Type.MAX_PRECISION, 0)));
    Schema written =
        new Schema(
            Lists.map(
                product.schema().fields(),
                field -> wide.contains(field) ? new Field(field.name(), Type.TEXT) : field));
    Relation typed =
        product
            .rows()
            .select(
                Lists.map(
                    written.fields(),
                    field ->
                        (field.type().stored().isPresent()
                                ? Sql.column(field.name()).cast(field.type())
                                : Sql.column(field.name()))
                            .as(field.name())));
    WrittenFile file;
    try {
      file = session.writer().writeWorkingFile(typed);
    } catch (WeirException e) {
      throw e.reworded(contract.origin()::hideVariables);
    }
    Records records =
        Records.typed(new Relation.ParquetFiles(List.of(file.path()), true), written, file.rows());
    return type(
        records,
        Lists.map(contract.columns(), ColumnSpec::name),
        new Schema(wide),
        BatchReader::storable,
        product.hidden(),
        List.of());
  }

  private Batch type(
      Records records,
      List<String> expected,
      Schema known,
      UnaryOperator<Type> undeclared,
      Map<String, HidingReason> inherited,
      List<String> files) {
    return type(records, expected, known, undeclared, inherited, files, null);
  }

  private Batch type(
      Records records,
      List<String> expected,
      Schema known,
      UnaryOperator<Type> undeclared,
      Map<String, HidingReason> inherited,
      List<String> files,
      @Nullable MessageRecords messages) {
    ColumnMatch match = new ColumnMatch(contract, expected, records);
    TargetColumns targets =
        new TargetColumns(session, contract, records, known, undeclared, memory, messages != null);
    match.pairs().forEach(targets::add);
    RecordTyper.Typed typed = targets.type();
    List<CheckResult> findings = new ArrayList<>(match.failure().stream().toList());
    if (!typed.doubts().isEmpty()) {
      findings.add(
          CheckResult.builtIn(
              "spelling",
              "each column must have one clear spelling",
              Status.FAILED,
              String.join("; ", typed.doubts())));
    }
    List<String> notes =
        Sql.concat(
            records.notes(),
            match.notes(),
            targets.notes(),
            Lists.map(
                typed.readAs().entrySet(), each -> each.getKey() + " read as " + each.getValue()));
    Batch batch =
        new Batch(
            new Dataset(typed.rows(), typed.schema(), match.hidden(typed.schema(), inherited)),
            records,
            typed.rejects(),
            typed.rejected() + records.malformedCount(),
            notes,
            findings,
            new Batch.Reading(
                files, targets.spelled(typed.schema()), typed.readAs(), typed.after(memory)),
            null,
            Tombstones.NONE,
            null);
    batch = LoadColumns.withoutFutureWatermarks(session, contract, batch);
    batch = LoadStrategy.of(contract).rejectUnplaceable(session, batch, messages != null);
    if (messages != null) {
      batch = batch.of(messages, session, contract.load());
    }
    batch = batch.with(LoadColumns.misfit(contract, batch).stream().toList());
    batch = batch.guarded(contract);
    return batch.invalid() == 0
        ? batch
        : batch.with(List.of(new InvalidRecords(session.engine(), contract, batch).result()));
  }
}
