package dev.weir.pipeline.read;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.gate.SchemaBackfill;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasedCopy;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.origin.Load;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.TablePaths;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses the raw copies of deliveries. It unpacks each archive at most once. */
public final class DeliveryReader {
  private final LakeView view;
  private final Map<Long, String> otherCopies;
  private final Map<Long, Unpacked> unpacked = new HashMap<>();
  private final Map<Long, Optional<Batch>> records = new HashMap<>();

  private final Map<Delivery, List<Delivery>> folders = new HashMap<>();

  private final Map<String, ReadmissionLog> readmissions = new HashMap<>();
  private @Nullable CarriedCorrections carried;

  record Unpacked(List<DataFile> files, List<String> notes) {}

  public DeliveryReader(LakeView view) {
    this(view, Map.of());
  }

  /** Reads other raw copies than the catalog names, which are given by delivery. */
  public DeliveryReader(LakeView view, Map<Long, String> otherCopies) {
    this.otherCopies = otherCopies;
    this.view = view;
  }

  /**
   * Parses a delivery with the parts that it was loaded with, and with the cells that have been
   * corrected since. {@code known} settles what the contract leaves open.
   */
  public Batch read(Delivery delivery, Schema known) {
    return read(delivery, known, edits(delivery));
  }

  /** Returns all corrections of a delivery's records. */
  public RecordEdits edits(Delivery delivery) {
    return carriedEdits(delivery).plus(readmissions(delivery.table()).edits(delivery.id()));
  }

  /** Returns those that were made before its file grew. */
  public RecordEdits carriedEdits(Delivery delivery) {
    if (readmissions(delivery.table()).entries().isEmpty()) {
      return RecordEdits.NONE;
    }
    if (carried == null) {
      carried = new CarriedCorrections(view, this);
    }
    return carried.of(delivery);
  }

  public ReadmissionLog readmissions(String table) {
    return readmissions.computeIfAbsent(table, unused -> ReadmissionLog.of(view.lake(), table));
  }

  /** Does the same with these corrections in place of those that the lake has. */
  public Batch read(Delivery delivery, Schema known, RecordEdits edits) {
    return read(withParts(delivery), known, spellings(delivery), edits);
  }

  /** Parses one of a delivery's files alone, so that its columns are in that file's order. */
  public Records readFile(Delivery delivery, int index) {
    List<Delivery> parts = withParts(delivery);
    DataFile file =
        parts.stream().flatMap(part -> unpacked(part).files().stream()).toList().get(index);
    List<Unpacked> one = List.of(new Unpacked(List.of(file), List.of()));
    return read(parts, one, view.schemaOf(delivery.table()), spellings(delivery), RecordEdits.NONE)
        .records();
  }

  /** Returns the entry of each file that is loaded with a delivery, its own included. */
  public List<Delivery> loadedWith(Delivery delivery) {
    return withParts(delivery).stream().flatMap(part -> filesOf(part).stream()).toList();
  }

  private List<Delivery> withParts(Delivery delivery) {
    Lake lake = view.lake();
    List<Long> parts =
        lake.identities().parts(delivery.table()).getOrDefault(delivery.id(), List.of());
    return Sql.concat(Lists.map(parts, lake.deliveries()::byId), List.of(delivery));
  }

  /** Parses the files of several deliveries as one batch, which is that of the last. */
  public Batch read(List<Delivery> parts, Schema known, TableSpellings spellings) {
    return read(parts, known, spellings, RecordEdits.NONE);
  }

  private Batch read(
      List<Delivery> parts, Schema known, TableSpellings spellings, RecordEdits edits) {
    return read(parts, Lists.map(parts, this::unpacked), known, spellings, edits);
  }

  private Batch read(
      List<Delivery> parts,
      List<Unpacked> all,
      Schema known,
      TableSpellings spellings,
      RecordEdits edits) {
    Delivery delivery = parts.get(parts.size() - 1);
    Contract contract = view.contract(delivery.table());
    EngineSession session = view.session().at(dateOf(delivery, contract));
    SchemaBackfill backfill = delivery.release() == null ? null : backfill(contract);
    List<DataFile> files = all.stream().flatMap(each -> each.files().stream()).toList();
    return new BatchReader(session, contract, backfill, spellings.before(delivery), edits)
        .load(
            files,
            known,
            delivery.state() == DeliveryState.PENDING ? null : view.project().settings(),
            Instant.parse(delivery.arrivedAt()))
        .noting(all.stream().flatMap(each -> each.notes().stream()).toList());
  }

  /** Returns a delivery's own records for a comparison, or nothing if they cannot be read. */
  public Optional<Batch> records(Delivery delivery) {
    return records.computeIfAbsent(
        delivery.id(),
        unused -> ifReadable(() -> read(List.of(delivery), Schema.NONE, spellings(delivery))));
  }

  /**
   * Whatever stops a file from being read here stops it again when it is loaded, and is reported
   * then.
   */
  public static <T> Optional<T> ifReadable(Supplier<T> reader) {
    try {
      return Optional.of(reader.get());
    } catch (WeirException e) {
      return Optional.empty();
    }
  }

  private TableSpellings spellings(Delivery delivery) {
    return new TableSpellings(view.lake().spellings(), view.contract(delivery.table()));
  }

  /** Returns a delivery's files after unpacking, with those of its parts, as it is loaded. */
  public List<DataFile> loadedFiles(Delivery delivery) {
    List<DataFile> files =
        withParts(delivery).stream().flatMap(part -> ownFiles(part).stream()).toList();
    return Unpacker.plain(files, view.session(), note -> {});
  }

  public List<DataFile> ownFiles(Delivery delivery) {
    return unpacked(delivery).files();
  }

  /** Parses a delivery without its parts and its corrected cells. */
  public Batch readAlone(Delivery delivery) {
    return read(List.of(delivery), view.schemaOf(delivery.table()), spellings(delivery));
  }

  /** Returns its files after unpacking, which stay in the scratch folder. */
  Unpacked unpacked(Delivery delivery) {
    if (!delivery.isFolder() || delivery.isAbsent()) {
      return unpacked.computeIfAbsent(delivery.id(), unused -> unpack(delivery));
    }
    List<Unpacked> all = Lists.map(filesOf(delivery), this::unpacked);
    return new Unpacked(
        all.stream().flatMap(each -> each.files().stream()).toList(),
        all.stream().flatMap(each -> each.notes().stream()).toList());
  }

  /** Returns the files of a folder's delivery, or any other delivery itself. */
  List<Delivery> filesOf(Delivery delivery) {
    return folders.computeIfAbsent(delivery, its -> FolderListing.filesOf(view.lake(), its));
  }

  /** Unpacks a file anew, for a caller that deletes the files afterwards. */
  Unpacked unpack(Delivery entered) {
    Delivery delivery = entered.withRaw(otherCopies.getOrDefault(entered.id(), entered.raw()));
    List<DataFile> kept = List.of(view.lake().raw().file(delivery));
    if (delivery.hasErasedCopy()) {
      return new Unpacked(ErasedCopy.unpack(kept.get(0), view.session().scratch()), List.of());
    }
    List<String> notes = new ArrayList<>();
    boolean mayBePacked = view.contract(delivery.table()).origin().asSource().isPresent();
    return new Unpacked(
        mayBePacked ? Unpacker.plain(kept, view.session(), notes::add) : kept, notes);
  }

  /**
   * Returns the moment against which a watermark counts as far ahead. That is the day in the path,
   * or the arrival if that day would reject a watermark which had already passed.
   */
  private static Instant dateOf(Delivery delivery, Contract contract) {
    Instant arrived = Instant.parse(delivery.arrivedAt());
    Instant earliest = arrived.minus(Load.FAR_AHEAD).plus(3, ChronoUnit.DAYS);
    Optional<LocalDate> day =
        contract.load().watermark() == null
            ? Optional.empty()
            : new TablePaths(contract).position(delivery).day();
    Instant stated = day.map(its -> its.atStartOfDay(ZoneOffset.UTC).toInstant()).orElse(arrived);
    return stated.isBefore(arrived) ? Collections.max(List.of(stated, earliest)) : arrived;
  }

  private SchemaBackfill backfill(Contract contract) {
    Set<String> stored = new LinkedHashSet<>(view.schemaOf(contract.table()).names());
    Set<String> added = new HashSet<>(stored);
    // A column that is not published yet can only come with a delivery that is not published
    // either.
    if (!view.lake().deliveries().open(contract.table()).isEmpty()) {
      contract.columns().forEach(column -> added.add(column.name()));
    }
    return new SchemaBackfill(stored, added);
  }

  /** Tells whether a record of it is found only by its file and its line. */
  public boolean hasSeveralFiles(Delivery delivery) {
    return withParts(delivery).size() > 1 || unpacked(delivery).files().size() > 1;
  }
}
