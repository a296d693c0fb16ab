package dev.weir.interop.compat;

import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.config.Node;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a contract, or of one of its columns, key by key.
 *
 * @param <T> one version
 */
record KeyComparison<T>(T old, T next) {
  /**
   * Returns the change of a value, if there is one. The {@code effect} takes the writer and then
   * the reader.
   */
  Optional<ContractChange> ofValue(
      String subject,
      String prefix,
      Function<T, @Nullable Object> value,
      BiFunction<T, T, ChangeEffect> effect) {
    String from = Objects.toString(value.apply(old), "none");
    String to = Objects.toString(value.apply(next), "none");
    return from.equals(to)
        ? Optional.empty()
        : Optional.of(change(subject, prefix + from + " -> " + to, effect));
  }

  /** Does the same for SQL, whose layout and comments do not count. */
  Optional<ContractChange> ofSql(
      String subject,
      String prefix,
      Function<T, @Nullable Node> sql,
      BiFunction<T, T, ChangeEffect> effect) {
    Optional<ComparedSql> from = Optional.ofNullable(sql.apply(old)).map(ComparedSql::new);
    Optional<ComparedSql> to = Optional.ofNullable(sql.apply(next)).map(ComparedSql::new);
    String text =
        from.map(ComparedSql::toString).orElse("none")
            + " -> "
            + to.map(ComparedSql::toString).orElse("none");
    return from.map(ComparedSql::meaning).equals(to.map(ComparedSql::meaning))
        ? Optional.empty()
        : Optional.of(change(subject, prefix + text, effect));
  }

  ContractChange change(String subject, String text, BiFunction<T, T, ChangeEffect> effect) {
    return ContractChange.of(subject, text, effect.apply(old, next), effect.apply(next, old));
  }
}
