package dev.weir.entities;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.core.origin.Product;
import java.util.List;

/** Declares {@code from: entities}. */
public final class EntitiesOrigin implements OriginType {
  @Override
  public List<Key> keys() {
    return List.of(
        new Key(
            "entities",
            Value.MAP,
            "Finds the records that describe one entity, such as `{of: [crm_customers,"
                + " shop_customers]}`. See [entities](entities.md)."),
        Product.ALIGN);
  }

  @Override
  public Origin configure(Node from) {
    return EntitiesProduct.read(from.require(key()), from.oneOrMore("align"));
  }
}
