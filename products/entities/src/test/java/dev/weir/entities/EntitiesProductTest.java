package dev.weir.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.pipeline.fixture.SelectiveProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntitiesProductTest {
  private static final String CRM = "id,name,born,email";
  private static final String SHOP = "customer_id,name,born,email,visits";
  private static final String PEOPLE =
      "from: {entities: {of: [crm, shop], golden: {name: {source: [shop]}}%s}}\n";

  private SelectiveProject project;

  @BeforeEach
  void publish(@TempDir Path temp) {
    project = new SelectiveProject(temp);
    project.contract(
        "crm",
        "from: {files: 'inbox/*/crm.csv'}\n"
            + "columns: {id: int, name: text, born: date, email: {type: text, sensitive: true}}");
    project.contract("shop", "from: {files: 'inbox/*/shop.csv'}");
    project.contract("people", PEOPLE.formatted(""));
    project.deliver(
        1,
        "crm",
        CRM,
        "1,Орлова Юлия,1984-07-09,secret1@example.com",
        "2,Орлов Глеб,1980-02-01,secret2@example.com");
    project.deliver(
        1,
        "shop",
        SHOP,
        "1,Gleb Orlov,1980-02-01,secret2@example.com,7",
        "5,Ann Lee,1990-01-31,secret3@example.com,2");
    project.run(0);
  }

  private List<String> groups() {
    return project.rows(
        "select string_agg(source || ':' || record_id, ' ' order by source, record_id) g from"
            + " people group by entity_id order by g");
  }

  private String entity(String source, int id) {
    return project
        .rows(
            "select entity_id from people where source = '"
                + source
                + "' and record_id = '"
                + id
                + "'")
        .get(0);
  }

  @Test
  void publishesTheMapAndTypedGoldenRecords() {
    assertThat(groups()).containsExactly("crm:1", "crm:2 shop:1", "shop:5");
    assertThat(
            project.rows(
                "select name, name_from, born + 1, visits * 2 from entities.people__golden where"
                    + " entity_id = '"
                    + entity("crm", 2)
                    + "'"))
        .containsExactly("Gleb Orlov|shop:1|1980-02-02|14");
    assertThat(project.rows("select name from people where source = 'crm' order by record_id"))
        .containsExactly("Орлова Юлия", "Gleb Orlov");
  }

  @Test
  void idsLastAndChangesAddUp() {
    String yulia = entity("crm", 1);
    String gleb = entity("crm", 2);
    String ann = entity("shop", 5);
    project.deliver(2, "crm", CRM, "0,Yulia Orlova,1984-07-09,");
    project.contract("verdicts", "from: {files: 'inbox/*/verdicts.csv'}");
    project.contract("people", PEOPLE.formatted(", decisions: verdicts"));
    project.deliver(2, "verdicts", "a,b,decision", "crm:2,shop:1,different");
    project.run(0);
    assertThat(entity("crm", 0)).isEqualTo(yulia);
    project.deliver(3, "verdicts", "a,b,decision", "shop:5,crm:1,same");
    project.run(0);
    assertThat(groups()).containsExactly("crm:0 crm:1 shop:5", "crm:2", "shop:1");
    assertThat(
            project.rows(
                "select change, from_entity_id, to_entity_id from entities.people__changes order by"
                    + " change"))
        .containsExactly("merge|" + ann + "|" + yulia, "split|" + gleb + "|" + entity("crm", 2));
    project.rollback(1).exits(0);
    assertThat(project.rows("select count(*) from entities.people__changes")).containsExactly("0");
  }

  @Test
  void sensitiveColumnsStaySo() {
    project.contract("people", PEOPLE.formatted("") + "checks: [{holds: \"email like 'x%'\"}]");
    assertThat(project.run(1).toString()).doesNotContain("secret");
  }

  @Test
  void dataDocsShowSizesAndDoubts() {
    project.deliver(2, "shop", SHOP, "6,Ann Lee,,,1");
    project.run(0);
    assertThat(project.rows("select a, b from entities.people__doubts"))
        .containsExactly("shop:5|shop:6");
    project.writeDocs(TableStatistics.Effort.WHOLE).exits(0);
    assertThat(project.read("lake/docs/tables/people.html"))
        .contains("2 records", "1 doubtful pair", "shop:5", "shop:6")
        .doesNotContain("secret");

    project.contract(
        "shop",
        """
        from: {files: 'inbox/*/shop.csv'}
        extra_columns: keep
        columns: {customer_id: {sensitive: true}}
        """);
    project.run(0);
    project.writeDocs(TableStatistics.Effort.WHOLE).exits(0);
    assertThat(project.read("lake/docs/tables/people.html"))
        .contains("1 doubtful pair")
        .doesNotContain("shop:6");
  }

  @Test
  void repeatedIdBlocksTheProductAndKeepsItsRows() {
    project.deliver(2, "crm", CRM, "1,Other Person,1970-03-03,");
    project.run(1).says("repeats an earlier id");
    assertThat(groups()).hasSize(3);
  }

  @Test
  void aTestResolvesGivenRows() {
    project.contract(
        "sizes",
        """
        from: {sql: 'select count(*) as records from people group by entity_id'}
        tests:
          - name: one_person_in_two_sources
            given:
              crm: [{id: 1, name: Ann Lee, born: 1990-01-31, email: ann@example.com}, {id: 2, name: Bo Ek}]
              shop: [{customer_id: 5, name: Ann Lee, born: 1990-01-31, email: ann@example.com}]
            expect: [{records: 2}, {records: 1}]
          - name: entities_given
            given: {people: [{entity_id: 1}, {entity_id: 1}]}
            expect: [{records: 2}]
        """);
    project.test().exits(0);
  }

  @Test
  @Tag("slow")
  void aRebuildKeepsTheIdsAndADropTakesTheSideTables() {
    String ids = "select source, record_id, entity_id from people order by all";
    List<String> before = project.rows(ids);

    assertThat(project.runOnly("people", "--rebuild").exits(0).value().release()).isEqualTo(2);
    assertThat(project.rows(ids)).isEqualTo(before);
    assertThat(project.rows("from entities.people__changes")).isEmpty();

    project.remove("people").exits(0);
    project.sql("from entities.people__golden").exits(2).says("people was dropped");
    project.contract("people", PEOPLE.formatted(""));
    project.run(0);
    assertThat(project.rows("from entities.people__golden")).hasSize(3);
  }
}
