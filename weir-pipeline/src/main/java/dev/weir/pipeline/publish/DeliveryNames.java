package dev.weir.pipeline.publish;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.lake.catalog.Delivery;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the delivery that an operator names by its number or its path. */
final class DeliveryNames {
  private DeliveryNames() {}

  static Delivery find(String which, List<Delivery> open, Path project) {
    List<Delivery> named =
        Lists.filter(
            open, each -> which.equals(String.valueOf(each.id())) || isPath(which, project, each));
    if (named.isEmpty()) {
      String others = open.isEmpty() ? "There are none." : "These are: " + Names.list(open) + ".";
      throw WeirException.invalid(
          "'" + which + "' is not a delivery that is blocked or waiting. " + others);
    }
    if (named.size() > 1) {
      throw WeirException.invalid(
          "Several deliveries have that path. Give the number of one: " + Names.list(named) + ".");
    }
    return named.get(0);
  }

  /** Tells whether a path names a delivery, from the project's folder or from the current one. */
  private static boolean isPath(String which, Path project, Delivery delivery) {
    Path file = project.resolve(delivery.path()).normalize();
    return Stream.of(project.resolve(which), Path.of(which).toAbsolutePath())
        .map(Path::normalize)
        .anyMatch(file::equals);
  }
}
