package dev.weir.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class VaultErasureTest {
  @Test
  void keepsAnotherPersonsRowThatHasTheSameText(@TempDir Path folder) {
    ErasingProject project = new ErasingProject(folder);
    project.contract(
        "customers", "{from: {files: 'inbox/*/customers.csv'}, load: merge, key: [id]}");
    project.contract(
        "pairs",
        "from: {sql: 'select email from customers qualify count(*) over (partition by city) > 1'}");
    project.contract("sat", "from: {vault: {satellite: customer, of: customers}}");
    project.contract("crm", "from: {files: 'inbox/*/crm.csv'}");
    project.deliver(
        1,
        "customers",
        "id,name,city,email",
        "1,Madison,Oslo,mad@x.org",
        "2,Robert,Madison,rob@x.org",
        "3,Cynthia,Oslo,cyn@x.org");
    project.deliver(1, "crm", "EMail", "mad@x.org");
    project.run(0);

    project.erase("customers", "id = 1").exits(0).says("crm has an erased value in EMail");

    assertThat(project.rows("select name from sat order by 1"))
        .containsExactly("Cynthia", "Robert");
    assertThat(project.rows("from pairs")).isEmpty();
  }

  @Test
  void losesTheRowsThatOnlyErasedOnesAccountFor(@TempDir Path folder) {
    ErasingProject project = new ErasingProject(folder);
    project.contract(
        "customers", "{from: {files: 'inbox/*/customers.csv'}, load: merge, key: [id]}");
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\n"
            + "columns: {id: int, buyer: {type: text, checks: [{references: customers.id}]}}");
    project.contract("hub", "from: {vault: {hub: customer, of: {customers: id, orders: buyer}}}");
    project.contract("cities", "from: {vault: {hub: city, of: customers, key: city}}");
    project.contract("sat", "from: {vault: {satellite: customer, of: customers}}");
    project.contract(
        "link", "from: {vault: {link: sale, of: orders, hubs: {order: id, customer: buyer}}}");
    project.deliver(1, "customers", "id,city", "ann-1,Annville", "bob-2,Oslo");
    project.deliver(1, "orders", "id,buyer", "1,ann-1", "2,bob-2");
    project.run(0);
    project.deliver(2, "customers", "id,city", "ann-1,Oslo", "bob-2,Rome");
    project.run(0);
    project.deliver(3, "customers", "id,city", "cid-3,Rome");
    project.run(0);
    project.clean(1).exits(0);
    String hash = project.rows("select customer_hk from hub where id = 'ann-1'").get(0);

    project.eraseCascading("customers", "id = 'ann-1'").exits(0);

    project.assertGone("ann-1", "Annville", hash);
    assertThat(project.rows("select id, city from sat join hub using (customer_hk) order by all"))
        .containsExactly("bob-2|Oslo", "bob-2|Rome", "cid-3|Rome");
    assertThat(project.rows("select city from cities order by 1")).containsExactly("Oslo", "Rome");
    assertThat(project.rows("select id from link join hub using (customer_hk)"))
        .containsExactly("bob-2");
    project.deliver(4, "customers", "id,city", "cid-3,Oslo");
    project.run(0);
    assertThat(project.rows("select count(*) from sat")).containsExactly("4");
  }
}
