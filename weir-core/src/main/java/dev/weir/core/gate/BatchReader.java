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
import dev.weir.core.gate.ReadContext.Purpose;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasedCopy;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Format;
import dev.weir.core.input.PathColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.RecordUnion;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.Topic;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns files, or a product's rows, into a typed batch under a contract. */
public final class BatchReader {
  private final EngineSession session;
  private final Contract contract;
  private final @Nullable SchemaBackfill backfill;
  private final SpellingMemory memory;
  private final RecordEdits edits;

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
    this(session, contract, backfill, memory, RecordEdits.NONE);
  }

  /** Reads one delivery, with the cells that an operator has corrected in it. */
  public BatchReader(
      EngineSession session,
      Contract contract,
      @Nullable SchemaBackfill backfill,
      SpellingMemory memory,
      RecordEdits edits) {
    this.edits = edits;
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
    return read(files, context(Purpose.CHECK, Schema.NONE, session.now()));
  }

  /** Does the same for a contract that only gives some types, so the files must have one header. */
  Batch readAlike(List<DataFile> files) {
    return read(files, context(Purpose.INFER, Schema.NONE, session.now()));
  }

  public Batch read(Records records) {
    return shape(
        records, context(Purpose.CHECK, Schema.NONE, session.now()), Schema.NONE, Map.of(), null);
  }

  /** Shapes records that come from no file as it would those of a delivery. */
  public Batch load(Records records, Schema known) {
    Purpose purpose = contract.origin().deliversMessages() ? Purpose.LOAD_MESSAGES : Purpose.LOAD;
    return shape(records, context(purpose, known, session.now()), Schema.NONE, Map.of(), null);
  }

  /** Reads a delivery to store it; {@code known} settles what the contract leaves open. */
  public Batch load(DataFile file, Schema known) {
    return load(List.of(file), known, null);
  }

  public Batch load(List<DataFile> files, Schema known, @Nullable Settings project) {
    return load(files, known, project, session.now());
  }

  /**
   * Reads the files of a delivery to store them. With a {@code project}, messages may get schemas
   * that its registry has gained since.
   */
  public Batch load(
      List<DataFile> files, Schema known, @Nullable Settings project, Instant arrival) {
    DataFile file = files.get(0);
    if (file.extension().equals(Topic.EXTENSION)
        && Format.of(file) instanceof TopicRangeFormat format) {
      session.progress().step("Reading " + file.name());
      List<String> expected = new DeliveredColumns(contract, known).names();
      Set<String> removed = new HashSet<>(backfill == null ? Set.of() : backfill.stored());
      expected.forEach(removed::remove);
      contract.columns().forEach(column -> removed.remove(column.name()));
      Optional<DeleteCondition> condition = DeleteCondition.of(session, contract);
      List<String> fields =
          Sql.concat(expected, condition.map(DeleteCondition::ignoredFields).orElse(List.of()));
      List<String> required = condition.map(DeleteCondition::requiredFields).orElse(List.of());
      MessageRecords messages =
          format.read(file, contract, fields, required, removed, project, session);
      ReadContext context = context(Purpose.LOAD_MESSAGES, known, arrival).of(List.of(file), false);
      return shape(messages.records(), context, known, Map.of(), messages);
    }
    return read(files, context(Purpose.LOAD, known, arrival));
  }

  private ReadContext context(Purpose purpose, Schema known, Instant arrival) {
    return new ReadContext(purpose, List.of(), known, memory, false, backfill, arrival, edits);
  }

  private Batch read(List<DataFile> files, ReadContext context) {
    List<String> notes = new ArrayList<>();
    ReadOptions options = files.get(0).hints().over(contract.origin().readOptions());
    return readPlain(Unpacker.plain(files, session, notes::add), options, context).noting(notes);
  }

  /** Returns the records that a load would find in unpacked files, before any is typed. */
  public Records split(List<DataFile> files, Schema known) {
    return split(files, contract.origin().readOptions(), known).records();
  }

  /** The records of some files, with what was expected of them. */
  private record Split(
      Records records,
      Format format,
      List<Map<String, PathColumns.Value>> paths,
      Set<String> inPath,
      List<String> hints) {}

  private Split split(List<DataFile> files, ReadOptions options, Schema known) {
    boolean hasErased = false;
    for (DataFile file : files) {
      hasErased |= file.isErased();
    }
    Format format = Format.ofAll(hasErased ? Lists.map(files, ErasedCopy::asDelivered) : files);
    DeliveredColumns columns = new DeliveredColumns(contract, known);
    List<String> expected = columns.names();
    List<Map<String, PathColumns.Value>> paths = PathValues.of(contract, files);
    Set<String> inPath = new HashSet<>(contract.pathColumns().placeholders());
    paths.forEach(values -> inPath.addAll(values.keySet()));
    List<String> hints =
        expected.isEmpty()
            ? contract.checks().stream()
                .flatMap(check -> check.columns().stream())
                .distinct()
                .toList()
            : Lists.filter(
                expected, name -> !options.layout().isHeaderless() || !inPath.contains(name));
    session
        .progress()
        .step(
            "Reading "
                + (files.size() == 1 ? files.get(0).name() : Plural.of(files.size(), "file")));
    ReadOptions hinted = options.expecting(columns.describe(hints, inPath));
    Records read =
        hasErased
            ? RecordUnion.read(files, session.engine(), others -> records(format, others, hinted))
            : records(format, files, hinted);
    return new Split(read, format, paths, inPath, hints);
  }

  private Records records(Format format, List<DataFile> files, ReadOptions options) {
    return ChangeEventReader.of(files.get(0), contract)
        .map(events -> events.read(format, files, options, contract, session))
        .orElseGet(() -> format.read(files, options, session));
  }

  private Batch readPlain(List<DataFile> files, ReadOptions options, ReadContext given) {
    Split split = split(files, options, given.known());
    DeliveredColumns columns = new DeliveredColumns(contract, given.known());
    List<String> expected = columns.names();
    List<Map<String, PathColumns.Value>> paths = split.paths();
    Set<String> inPath = split.inPath();
    RecordKinds kinds = RecordKinds.of(split.records());
    Records records = RecordKinds.removedFrom(split.records());
    boolean listsColumns = records.shapes().values().stream().anyMatch(ColumnShape::isListed);
    ReadContext context =
        given.of(files, (split.format().omitsNulls() && !listsColumns) || kinds.isLog());
    boolean keepsAny = context.isStored() && contract.extraColumns() == Contract.ExtraColumns.KEEP;
    boolean allowsGaps = contract.columns().stream().anyMatch(ColumnSpec::optional);
    if ((context.purpose() == Purpose.INFER && !allowsGaps) || (expected.isEmpty() && !keepsAny)) {
      FileLayouts.requireSame(records, files, context.omitsNulls());
    }
    ExpectedColumns wanted = columns.describe(expected, inPath);
    RecordShaper shaper = new RecordShaper(session, contract, context);
    Function<Records, Batch> judge =
        each -> judged(shaper.shape(each, wanted, paths, Map.of()), kinds);
    Batch batch = judge.apply(records);
    if (batch.lacksColumnOf(contract)) {
      batch = DeletesOnly.read(session, contract, batch, wanted, judge).orElse(batch);
    }
    if (backfill != null && options.layout().isHeaderless()) {
      List<String> stored =
          Lists.filter(
              backfill.stored(),
              name ->
                  !inPath.contains(name)
                      && contract.column(name).filter(ColumnSpec::isDerived).isEmpty());
      List<CheckResult> shifted = ShiftedFields.find(records, split.hints(), stored);
      if (!shifted.isEmpty()) {
        return batch.with(shifted);
      }
    }
    if (context.purpose() == Purpose.INFER
        || batch.findings().stream().noneMatch(finding -> finding.status().blocks())) {
      return batch;
    }
    ColumnMatch match = shaper.match(records, wanted, paths);
    return new BlockEdits(session, contract, context, batch, match).add();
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
      throw contract
          .origin()
          .asProduct()
          .flatMap(Product::query)
          .map(query -> query.explain(e, session.engine()))
          .orElse(e);
    }
    Records records =
        Records.typed(new Relation.ParquetFiles(List.of(file.path()), true), written, file.rows());
    return shape(
        records,
        context(Purpose.LOAD, new Schema(wide), session.now()),
        Schema.NONE,
        product.hidden(),
        null);
  }

  /** Shapes records that have no paths, for a table that has these columns. */
  private Batch shape(
      Records records,
      ReadContext context,
      Schema table,
      Map<String, HidingReason> inherited,
      @Nullable MessageRecords messages) {
    DeliveredColumns columns = new DeliveredColumns(contract, table);
    ExpectedColumns expected = columns.describe(columns.names(), Set.of());
    Batch shaped =
        new RecordShaper(session, contract, context)
            .shape(RecordKinds.removedFrom(records), expected, List.of(), inherited);
    return judged(messages == null ? shaped : shaped.of(messages), RecordKinds.of(records));
  }

  /** Applies the rules of the table's {@code load}, and judges the invalid records. */
  private Batch judged(Batch shaped, RecordKinds kinds) {
    Batch batch = shaped;
    batch = LoadColumns.withoutFutureWatermarks(session, contract, batch);
    batch = new ChangeSplitter(session, contract, kinds).split(batch);
    batch = batch.with(LoadColumns.misfit(contract, batch).stream().toList());
    batch = batch.guarded(contract);
    return batch.invalid() == 0
        ? batch
        : batch.with(List.of(new InvalidRecords(session.engine(), contract, batch).result()));
  }
}
