package dev.weir.interop.compat;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.due.Schedule;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.TableLayout;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Source;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds changes to the keys of a contract that concern the whole table. */
record TableChanges(ContractVersion old, ContractVersion next) {
  List<ContractChange> all() {
    String later = "or else it applies only from the next delivery";
    boolean merges = load(old).mode() == Load.Mode.MERGE || load(next).mode() == Load.Mode.MERGE;
    boolean dropsKept = old.extraColumns() == Contract.ExtraColumns.KEEP;
    String ifKept = dropsKept ? "if the table has kept undeclared columns" : null;
    return Stream.of(
            change("from", TableChanges::origin, TableChanges::read),
            fieldOrder(),
            change("extra_columns", side -> Names.of(side.extraColumns()), TableChanges::extra)
                .map(change -> change.replaying(ifKept)),
            change(
                "missing",
                side -> listed(new TreeSet<>(side.contract().missing())),
                TableChanges::missing),
            change("max_invalid", side -> side.contract().maxInvalid(), TableChanges::invalid),
            change("load", side -> Names.of(load(side).mode()), TableChanges::mode)
                .map(change -> change.replaying(later)),
            change("key", side -> listed(load(side).key()), TableChanges::key)
                .map(change -> change.replaying(merges ? later : null)),
            change("watermark", side -> load(side).watermark(), TableChanges::watermark)
                .map(change -> change.replaying(merges ? later : null)),
            new KeyComparison<>(old, next)
                .ofSql(
                    "delete_when",
                    "",
                    side -> load(side).deleteWhen(),
                    (writer, reader) -> ChangeEffect.unproved("other records delete their keys"))
                .map(change -> change.replaying(later)),
            change(
                "delivery",
                side ->
                    side.contract().origin().asSource().filter(Source::deliversFolders).isPresent()
                        ? "folder"
                        : "file",
                (writer, reader) ->
                    ChangeEffect.unproved("other sets of files are judged together")),
            change(
                "partition_by",
                side ->
                    listed(load(side).partitions().stream().map(Load.Partition::place).toList()),
                TableChanges::partitions),
            change(
                "allow_loss",
                side -> load(side).allowsLoss(),
                (writer, reader) ->
                    unless(
                        load(reader).allowsLoss(), "a replacement that drops rows may be blocked")),
            change(
                    "redelivery",
                    side -> Names.of(side.contract().redelivery()),
                    (writer, reader) ->
                        unless(
                            reader.contract().redelivery() == Contract.Redelivery.REPLACE,
                            "a file that is sent again is blocked, or adds its rows twice"))
                .filter(change -> load(old).mode() == load(next).mode()),
            change(
                "due",
                side ->
                    Optional.ofNullable(side.contract().due()).map(Schedule::describe).orElse(null),
                (writer, reader) -> ChangeEffect.NONE),
            change(
                "max_wait",
                side -> side.contract().maxWait().toString().substring(2).toLowerCase(Locale.ROOT),
                (writer, reader) ->
                    unless(
                        reader.contract().maxWait().compareTo(writer.contract().maxWait()) >= 0,
                        "what comes late is blocked sooner")))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Compares one key. The {@code effect} takes the writer and then the reader. */
  private Optional<ContractChange> change(
      String key,
      Function<ContractVersion, @Nullable Object> value,
      BiFunction<ContractVersion, ContractVersion, ChangeEffect> effect) {
    return new KeyComparison<>(old, next).ofValue(key, "", value, effect);
  }

  private static ChangeEffect unless(boolean isCompatible, String otherwise) {
    return isCompatible ? ChangeEffect.NONE : ChangeEffect.breaks(otherwise);
  }

  private static String listed(Collection<?> items) {
    return items.isEmpty() ? "none" : items.toString();
  }

  private static Load load(ContractVersion side) {
    return side.contract().load();
  }

  /** Describes how deliveries are read. Where they are found does not affect what is accepted. */
  private static String origin(ContractVersion side) {
    Map<String, @Nullable Object> defaults = settings(ReadOptions.NONE);
    Map<String, @Nullable Object> given = settings(side.contract().origin().readOptions());
    given
        .entrySet()
        .removeIf(option -> Objects.equals(option.getValue(), defaults.get(option.getKey())));
    return (side.isStream() ? "messages" : "batches") + (given.isEmpty() ? "" : " with " + given);
  }

  private static Map<String, @Nullable Object> settings(ReadOptions options) {
    Map<String, @Nullable Object> settings = Json.fields(options);
    settings.remove("layout");
    TableLayout layout = options.layout();
    settings.put("header", layout.header());
    settings.put("skip_rows", layout.skipRows());
    settings.put("totals", layout.totalsAreData() ? "data" : "invalid");
    settings.put("notes", layout.notesAreData() ? "data" : "invalid");
    return settings;
  }

  /**
   * Without a header, fields are told apart by their places, so only the end of the list may
   * change.
   */
  private Optional<ContractChange> fieldOrder() {
    List<String> before = old.fields();
    List<String> after = next.fields();
    boolean hasMoved =
        IntStream.range(0, Math.min(before.size(), after.size()))
            .anyMatch(
                i ->
                    !old.counterpart(next.column(after.get(i)).orElseThrow(), next)
                        .map(ColumnSpec::name)
                        .equals(Optional.of(before.get(i))));
    ChangeEffect effect = ChangeEffect.breaks("with header: false, fields go to other columns");
    return hasMoved
        ? Optional.of(
            ContractChange.of("columns", "order: " + before + " -> " + after, effect, effect))
        : Optional.empty();
  }

  private static ChangeEffect read(ContractVersion writer, ContractVersion reader) {
    return ChangeEffect.unproved("deliveries are read in another way");
  }

  private static ChangeEffect extra(ContractVersion writer, ContractVersion reader) {
    return unless(
        reader.extraColumns() != Contract.ExtraColumns.BLOCK,
        "data with an undeclared column is refused");
  }

  private static ChangeEffect invalid(ContractVersion writer, ContractVersion reader) {
    return unless(
        writer.contract().maxInvalid().isWithin(reader.contract().maxInvalid()),
        "a delivery with more than "
            + reader.contract().maxInvalid()
            + " invalid records is blocked");
  }

  private static ChangeEffect missing(ContractVersion writer, ContractVersion reader) {
    return new NullTextChange(writer, reader, column -> true)
        .effect(writer.contract().missing(), reader.contract().missing());
  }

  private static ChangeEffect mode(ContractVersion writer, ContractVersion reader) {
    return switch (load(reader).mode()) {
      case MERGE -> merged(writer, reader);
      case REPLACE ->
          ChangeEffect.breaks("a delivery would replace rows that it was meant to join");
      case APPEND ->
          ChangeEffect.breaks("rows that are sent again would be refused, or be there twice");
    };
  }

  /** Outside a merge, a key does no more than the checks that it adds. */
  private static ChangeEffect key(ContractVersion writer, ContractVersion reader) {
    boolean isSame =
        load(writer).mode() == load(reader).mode()
            && Set.copyOf(ContractVersion.folded(load(writer).key()))
                .equals(Set.copyOf(ContractVersion.folded(load(reader).key())));
    return load(reader).mode() != Load.Mode.MERGE || isSame
        ? ChangeEffect.NONE
        : merged(writer, reader);
  }

  private static ChangeEffect merged(ContractVersion writer, ContractVersion reader) {
    List<String> key = load(reader).key();
    return load(writer).mode() == Load.Mode.APPEND
            && key.stream().allMatch(writer::neverLacks)
            && writer.alwaysHas("unique", ContractVersion.folded(key)::containsAll)
        ? ChangeEffect.accepts("its key was never null and never repeated")
        : ChangeEffect.breaks(
            "rows may lack " + Names.list(key) + ", or share it and displace each other");
  }

  private static ChangeEffect watermark(ContractVersion writer, ContractVersion reader) {
    String column = load(reader).watermark();
    if (column != null && column.equalsIgnoreCase(load(writer).watermark())) {
      return ChangeEffect.NONE;
    }
    if (load(reader).mode() == Load.Mode.MERGE) {
      return ChangeEffect.unproved("the versions of a key are put in another order");
    }
    return column == null
            || reader.type(column).filter(type -> type.isTime() || type.isExact()).isPresent()
        ? ChangeEffect.NONE
        : ChangeEffect.unproved(column + " is not declared as a time or a number");
  }

  private static ChangeEffect partitions(ContractVersion writer, ContractVersion reader) {
    return load(reader).partitions().stream()
            .allMatch(part -> reader.type(part.column()).isPresent())
        ? ChangeEffect.NONE
        : ChangeEffect.unproved("a column without a declared type may not serve as a partition");
  }
}
