package dev.weir.core.reference;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ContractKeyTest {
  @Test
  void aKeyWithoutADescriptionStopsTheGenerator() {
    ContractKey owner = new ContractKey("owner", "Who answers for it.", JsonSchemaShapes.TEXT);
    assertThatThrownBy(() -> ContractKey.select(List.of("owner", "steward"), owner))
        .hasMessageContaining("'steward' has no description");
  }
}
