package dev.weir.core.origin;

import dev.weir.core.check.Dataset;
import dev.weir.core.sql.Position;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Gives a product its own published rows, and the earlier versions of its inputs' rows. */
public interface ProductHistory {
  /** The column of a {@link Log} that says when a version was loaded. */
  String LOADED_AT = Position.RESERVED_PREFIX + "loaded_at";

  /**
   * The column of a {@link Log} that is greater for the delivery that applies later. Only appended
   * files without a watermark have it, since nothing else tells that one of those came late.
   */
  String PLACE = Position.RESERVED_PREFIX + "delivery_place";

  /**
   * A table's rows, with every version that it has held since the product was last built.
   *
   * @param versions with {@link #LOADED_AT}, which rises from delivery to delivery and survives a
   *     replay
   */
  record Log(Dataset versions, Load load) {}

  /** Returns the product's own rows in the latest release, or nothing before its first build. */
  Optional<Dataset> published();

  /** Tells whether the product's contract has changed since {@link #published} was built. */
  boolean isRedefined();

  Map<String, Product> products();

  /**
   * Returns each version of an input's rows. Only a product that {@link Origin#readsLogs} may ask.
   */
  Log log(String input);

  /** Publishes another table with the product, made from the rows that passed its checks. */
  void attach(EntitySideTable name, UnaryOperator<Dataset> rows);
}
