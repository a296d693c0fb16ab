package dev.weir.notify;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a project with an {@code orders} table, whose runs notify. */
abstract class NotifyFixture {
  NotifyingProject project;

  @BeforeEach
  void createProject(@TempDir Path temp) {
    project = new NotifyingProject(temp.resolve("project"), Map.of());
    project.contract("orders", NotifyingProject.ORDERS);
  }
}
