package dev.weir.interop.compat;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds changes to how one column is found in a delivery, and to how it gets its values. */
final class ShapingChanges {
  private static final String EARLIER = "or else it applies only from the next delivery";

  /** One contract's version of the column. */
  private record Side(ContractVersion version, ColumnSpec column) {
    boolean isDelivered() {
      return version.contract().isDelivered(column.name());
    }

    boolean takes(String name) {
      return !Names.matching(name, ContractVersion.namesOf(column)).isEmpty();
    }

    List<String> nullTexts() {
      return Sql.concat(version.contract().missing(), column.missing());
    }

    List<String> spellings() {
      return column.spelling() == null ? List.of() : column.spelling().labels();
    }

    List<Spelling> conventions() {
      return column.spelling() == null ? List.of() : column.spelling().remembered();
    }
  }

  private final Side old;
  private final Side next;

  ShapingChanges(ContractVersion old, ColumnSpec before, ContractVersion next, ColumnSpec after) {
    this.old = new Side(old, before);
    this.next = new Side(next, after);
  }

  List<ContractChange> all() {
    return Stream.of(
            renamed(),
            change("aliases", side -> sorted(side.column().aliases()), ShapingChanges::names),
            change("optional", side -> side.column().optional(), ShapingChanges::optional),
            change(
                "from the path",
                side -> side.version().contract().isFromPath(side.column().name()),
                ShapingChanges::path),
            change(
                "parse",
                side -> side.column().spelling() == null ? null : side.column().spelling().label(),
                ShapingChanges::spelled),
            change("zone", side -> side.column().adjustment().zone(), ShapingChanges::zone)
                .map(change -> change.replaying("if published times came without an offset")),
            change("round", side -> side.column().adjustment().rounds(), ShapingChanges::round),
            change("missing", side -> sorted(side.column().missing()), ShapingChanges::missing)
                .map(change -> change.replaying(EARLIER)),
            new KeyComparison<>(old, next)
                .ofSql(
                    next.column().name(),
                    "compute: ",
                    side -> side.column().compute(),
                    (writer, reader) -> ChangeEffect.unproved("the column gets other values"))
                .map(change -> change.replaying(EARLIER))
                .or(this::retypedInputs))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Compares one key. The {@code effect} takes the writer and then the reader. */
  private Optional<ContractChange> change(
      String key,
      Function<Side, @Nullable Object> value,
      BiFunction<Side, Side, ChangeEffect> effect) {
    return new KeyComparison<>(old, next).ofValue(next.column().name(), key + ": ", value, effect);
  }

  private ContractChange change(String text, BiFunction<Side, Side, ChangeEffect> effect) {
    return new KeyComparison<>(old, next).change(next.column().name(), text, effect);
  }

  private static @Nullable Object sorted(List<String> texts) {
    return texts.isEmpty() ? null : new TreeSet<>(texts);
  }

  private Optional<ContractChange> renamed() {
    String before = old.column().name();
    return before.equals(next.column().name())
        ? Optional.empty()
        : Optional.of(
            change("renamed from " + before, ShapingChanges::names)
                .replaying("a published column cannot be renamed in place"));
  }

  private static ChangeEffect names(Side writer, Side reader) {
    if (!writer.isDelivered() && !reader.isDelivered()) {
      return ChangeEffect.NONE;
    }
    List<String> lost =
        Lists.filter(ContractVersion.namesOf(writer.column()), name -> !reader.takes(name));
    if (!lost.isEmpty()) {
      return ChangeEffect.breaks(
          "the column is not found in a delivery that calls it " + Names.list(lost));
    }
    List<String> gained =
        Lists.filter(ContractVersion.namesOf(reader.column()), name -> !writer.takes(name));
    if (gained.isEmpty()) {
      return ChangeEffect.accepts("case, spacing and punctuation do not count in a delivered name");
    }
    List<String> others = Lists.filter(gained, writer.version()::takes);
    return others.isEmpty()
        ? ChangeEffect.accepts(
            "it is found under every name that it had" + writer.version().unlessUndeclared(gained))
        : ChangeEffect.breaks(
            Names.list(others) + " was another column, and a delivery may have both");
  }

  private static ChangeEffect optional(Side writer, Side reader) {
    return reader.version().mayLack(reader.column())
        ? ChangeEffect.NONE
        : ChangeEffect.breaks("a delivery without it is blocked");
  }

  private static ChangeEffect path(Side writer, Side reader) {
    return reader.isDelivered()
        ? ChangeEffect.breaks("a file that has it only in its path is blocked")
        : ChangeEffect.unproved("a file's path must give the value");
  }

  private static ChangeEffect spelled(Side writer, Side reader) {
    Type type = reader.column().type();
    if (type == null || type.isText()) {
      return ChangeEffect.NONE;
    }
    if (reader.spellings().isEmpty()) {
      return ChangeEffect.unproved("without 'parse', the spelling may be ambiguous or unknown");
    }
    List<Spelling> read = reader.conventions();
    if (read.stream()
        .anyMatch(
            one ->
                !writer.conventions().contains(one) && read.stream().anyMatch(one::contradicts))) {
      return ChangeEffect.breaks("a value that two of its spellings read differently is invalid");
    }
    return !writer.spellings().isEmpty() && reader.spellings().containsAll(writer.spellings())
        ? ChangeEffect.accepts(
            "it keeps every spelling, provided that no value means something else in a new one")
        : ChangeEffect.breaks(
            "values that are not written as "
                + String.join(" or ", reader.spellings())
                + " are invalid");
  }

  private static ChangeEffect zone(Side writer, Side reader) {
    if (reader.column().adjustment().zone() == null) {
      return ChangeEffect.breaks("a time without an offset is invalid, or is read as UTC");
    }
    return writer.column().adjustment().zone() == null && writer.spellings().isEmpty()
        ? ChangeEffect.accepts("times in text needed an offset, and keep it")
        : ChangeEffect.breaks(
            "a time without an offset means another moment, or none when the clocks change");
  }

  private static ChangeEffect round(Side writer, Side reader) {
    return reader.column().adjustment().rounds()
        ? ChangeEffect.accepts("values that fit the type stay as they are")
        : ChangeEffect.breaks("a value with more digits than the type holds is invalid");
  }

  private static ChangeEffect missing(Side writer, Side reader) {
    return new NullTextChange(
            writer.version(), reader.version(), reader.column().name()::equalsIgnoreCase)
        .effect(writer.nullTexts(), reader.nullTexts());
  }

  /** An expression that stays may still give other values, or fail, on columns of other types. */
  private Optional<ContractChange> retypedInputs() {
    List<String> retyped =
        Lists.filter(
            next.version().inputsOf(next.column()),
            input -> !old.version().type(input).equals(next.version().type(input)));
    return retyped.isEmpty()
        ? Optional.empty()
        : Optional.of(
            change(
                "compute unchanged, on changed columns: " + Names.list(retyped),
                (writer, reader) ->
                    retyped.stream().allMatch(input -> widens(writer, reader, input))
                        ? ChangeEffect.NONE
                        : ChangeEffect.unproved("it is computed from values of another type")));
  }

  private static boolean widens(Side writer, Side reader, String column) {
    return writer
        .version()
        .type(column)
        .flatMap(from -> reader.version().type(column).filter(from::widensTo))
        .isPresent();
  }
}
