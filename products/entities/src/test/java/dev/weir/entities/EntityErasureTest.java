package dev.weir.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EntityErasureTest {
  @Test
  void goldenRecordsAreMadeAgainAndEntitiesKeepTheirIds(@TempDir Path folder) {
    ErasingProject project = new ErasingProject(folder);
    project.contract("crm", "from: {files: 'inbox/*/crm.csv'}\nload: merge\nkey: [id]");
    project.contract(
        "people", "from: {entities: {of: [crm], must_match: [email], golden: {name: longest}}}");
    project.contract("names", "from: {sql: 'select entity_id, name from people'}");
    project.deliver(
        1,
        "crm",
        "id,name,email",
        "1,Gleb Orlov,gleb@example.com",
        "2,Gleb Petrovich Orlov,other@example.com",
        "3,Ann Lee,ann@example.com");
    project.run(0);
    project.deliver(
        2,
        "crm",
        "id,name,email",
        "2,Gleb Petrovich Orlov,gleb@example.com",
        "4,Bob Stone,bob@example.com");
    project.run(0);
    String ids = "select record_id, entity_id from people where record_id <> '2' order by 1";
    List<String> before = project.rows(ids);

    project.erase("crm", "id = 2").exits(0);

    project.assertGone("Petrovich", "other@example.com");
    assertThat(project.rows(ids)).isEqualTo(before);
    assertThat(project.rows("select name from entities.people__golden order by 1", 1))
        .containsExactly("Ann Lee", "Gleb Orlov");
    assertThat(project.rows("select name from names order by 1"))
        .containsExactly("Ann Lee", "Bob Stone", "Gleb Orlov");
  }
}
