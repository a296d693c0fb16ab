package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.RecordKinds;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasableFormat;
import dev.weir.core.input.ErasedCopy;
import dev.weir.core.input.ErasedCopyWriter;
import dev.weir.core.input.Format;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.RawStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes a delivery's raw copy anew without some records, and proves that it has the others. */
final class CopyRewriter {
  private static final String NAME = "records." + ErasedCopy.EXTENSION;

  private final LakeView view;
  private final EngineSession session;
  private final OriginalBytes originals;

  /**
   * A new copy, which the catalog does not name yet.
   *
   * @param mentions how many of its records still hold one of the values
   */
  record Rewritten(Delivery delivery, String raw, long erased, long mentions) {
    void record(Lake lake) {
      lake.erasures().replace(delivery, raw, erased);
    }
  }

  CopyRewriter(LakeView view) {
    this.view = view;
    this.session = view.session();
    this.originals = new OriginalBytes(view);
  }

  static Relation positions(EngineSession session, long[] positions) {
    if (positions.length == 0) {
      return Position.NONE;
    }
    try (StagingWriter out = new StagingWriter(session.scratch(), List.of())) {
      Arrays.stream(positions).forEach(position -> out.add(position, List.of()));
      return out.relation();
    }
  }

  /**
   * Takes out the records at these rising positions. The {@code values} also go from the fields
   * that the contract does not load.
   *
   * @param reader the one that has read the delivery alone, as {@code before}
   */
  Rewritten rewrite(
      Delivery delivery,
      DeliveryReader reader,
      Batch before,
      long[] positions,
      ValueFinder values) {
    session.progress().step("Rewriting the copy of " + delivery.path());
    Relation gone = positions(session, positions);
    Expr stays = positions.length == 0 ? Sql.TRUE : Sql.not(Position.isIn(gone));
    CopyProof proof = new CopyProof(session.engine(), delivery, stays, positions.length);
    List<DataFile> files = reader.ownFiles(delivery);
    if (!files.get(0).isErased() && Format.of(files.get(0)) instanceof ErasableFormat own) {
      String raw =
          keep(delivery, delivery.path(), out -> own.copyWithout(files.get(0), positions, out));
      Batch after = new DeliveryReader(view).readAlone(delivery.withRaw(raw));
      proof.requireCount(before, after);
      proof.requireSame(proof.remaining(before.records()), after.records());
      return new Rewritten(delivery, raw, positions.length, mentions(after.records(), values));
    }

    Records remaining = proof.remaining(split(delivery, files));
    Records cleaned = cleaned(remaining, before, view.contract(delivery.table()), values);
    ErasedCopyWriter writer =
        new ErasedCopyWriter(
            session, delivery.path(), files, originals.of(delivery, reader), namesIn(delivery));
    String raw = keep(delivery, NAME, out -> writer.write(cleaned, out));

    Delivery rewritten = delivery.withRaw(raw);
    DeliveryReader again = new DeliveryReader(view);
    Records found = split(rewritten, again.ownFiles(rewritten));
    Batch after = again.readAlone(rewritten);
    proof.requireCount(before, after);
    proof.requireSame(cleaned, found);
    if (delivery.release() != null) {
      proof.requireSameValues(before, after);
    }
    Scratch.deleteTree(requireNonNull(again.ownFiles(rewritten).get(0).path().getParent()));
    return new Rewritten(delivery, raw, positions.length, mentions(cleaned, values));
  }

  /**
   * Takes the lines that hold a value out of a text file that cannot be read. It does so only for a
   * delivery that has been given up, because no contract can load those lines afterwards.
   */
  Optional<Rewritten> rewriteLines(Delivery delivery, DeliveryReader reader, ByteSearch search) {
    boolean isGivenUp =
        delivery.release() == null
            && List.of(DeliveryState.SKIPPED, DeliveryState.SUPERSEDED, DeliveryState.DUPLICATE)
                .contains(delivery.state());
    List<DataFile> files =
        DeliveryReader.ifReadable(() -> reader.ownFiles(delivery)).orElse(List.of());
    if (!isGivenUp || files.size() != 1 || files.get(0).isErased()) {
      return Optional.empty();
    }
    return TextLines.without(files.get(0), search, session.scratch())
        .map(
            lines -> {
              ErasedCopyWriter writer =
                  new ErasedCopyWriter(
                      session, delivery.path(), files, originals.of(delivery, reader), Set.of());
              String raw = keep(delivery, NAME, out -> writer.write(lines.records(), out));
              Delivery rewritten = delivery.withRaw(raw);
              new CopyProof(session.engine(), delivery, Sql.TRUE, lines.erased())
                  .requireSame(
                      lines.records(),
                      split(rewritten, new DeliveryReader(view).ownFiles(rewritten)));
              return new Rewritten(delivery, raw, lines.erased(), 0);
            });
  }

  private Records split(Delivery delivery, List<DataFile> files) {
    return new BatchReader(session, view.contract(delivery.table()))
        .split(files, view.schemaOf(delivery.table()));
  }

  private interface Writing {
    void writeTo(OutputStream out) throws IOException;
  }

  private String keep(Delivery delivery, String name, Writing content) {
    RawStore.Bytes bytes =
        out -> {
          content.writeTo(out);
          return true;
        };
    return view.lake().raw().keep(delivery.table(), name, bytes, session).orElseThrow().path();
  }

  /** Counts the records that hold one of the values. */
  long mentions(Records records, ValueFinder values) {
    if (values.isEmpty()) {
      return 0;
    }
    Expr holds =
        Sql.or(
            records.schema().fields().stream()
                .filter(field -> field.type().leaves().stream().anyMatch(Type::isText))
                .map(
                    field ->
                        values.isIn(
                            field.type().isText()
                                ? Sql.column(field.name())
                                : Sql.call(Fn.TO_JSON, Sql.column(field.name())).cast(Type.TEXT))));
    Relation texts = records.texts().where(values.isIn(Sql.column(Records.RAW)));
    Relation found =
        Sql.union(records.rows().where(holds).select(Position.ITEM), texts.select(Position.ITEM));
    return session.engine().count(found.select(Position.ITEM).groupBy(Position.KEY));
  }

  /** No table has the fields that a contract ignores, so a value can go from them at no cost. */
  private Records cleaned(Records records, Batch batch, Contract contract, ValueFinder values) {
    Set<String> read = new HashSet<>();
    batch.data().schema().names().forEach(name -> read.add(Names.loose(name)));
    for (ColumnSpec column : contract.columns()) {
      Sql.concat(List.of(column.name()), column.aliases())
          .forEach(name -> read.add(Names.loose(name)));
    }
    List<String> ignored =
        records.schema().fields().stream()
            .filter(field -> field.type().isText() && !read.contains(Names.loose(field.name())))
            .map(Field::name)
            .filter(name -> !name.equals(RecordKinds.COLUMN))
            .toList();
    if (values.isEmpty() || ignored.isEmpty()) {
      return records;
    }
    Materialized holding =
        session.materialize(
            records
                .rows()
                .where(Sql.or(ignored.stream().map(name -> values.isIn(Sql.column(name)))))
                .select(Position.ITEM));
    if (holding.count() == 0) {
      return records;
    }
    List<Select.Item> items =
        Lists.map(
            records.schema().names(),
            name ->
                (ignored.contains(name) ? values.removedFrom(Sql.column(name)) : Sql.column(name))
                    .as(name));
    Expr raw = Sql.column(Records.RAW);
    Select.Item text =
        Sql.ifElse(Position.isIn(holding.rows()), values.removedFrom(raw), raw).as(Records.RAW);
    return new Records(
        records.rows().select(items, Position.ITEM),
        records.schema(),
        records.count(),
        records.malformed(),
        records.malformedCount(),
        records.untyped(),
        records.notes(),
        wanted -> records.rawText().of(wanted).select(Position.ITEM, text),
        records.shapes());
  }

  private Set<String> namesIn(Delivery delivery) {
    Set<String> names = new HashSet<>(List.of(RecordKinds.COLUMN));
    Deque<Field> left = new ArrayDeque<>(view.schemaOf(delivery.table()).fields());
    for (ColumnSpec column : view.contract(delivery.table()).columns()) {
      names.addAll(column.aliases());
      left.add(new Field(column.name(), requireNonNullElse(column.type(), Type.TEXT)));
    }
    while (!left.isEmpty()) {
      Field field = left.pop();
      names.add(field.name());
      left.addAll(field.type().members());
    }
    return names;
  }
}
