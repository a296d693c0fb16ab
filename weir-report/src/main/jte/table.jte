@import dev.weir.report.Commands
@import dev.weir.core.Plural
@import dev.weir.core.result.TableStatus
@param TableStatus table
<section class="card table" id="${Display.anchor(table.table())}">
<header>
  <div class="title"><h3>${table.table()}</h3> @template.badge(Badge.of(table.condition())) <a class="back" href="#overview">Overview</a></div>
  @if(table.description() != null)
    <p>${Display.prose(table.description())}</p>
  @endif
  <p class="facts">
    <span>${Plural.of(table.rows(), "published row")}</span>
    @if(table.release() != null)
      <span>Last changed in release ${table.release()}</span>
    @endif
    @if(table.owner() != null)
      <span>Owner: ${Display.prose(table.owner())}</span>
    @endif
    @template.inputs(table.inputs())
  </p>
  @if(table.quarantined() > 0)
    <p class="quarantine"><span><b>${Plural.of(table.quarantined(), "record")} in quarantine.</b> To see what and why:</span> <code>${Commands.quarantine(table.table())}</code></p>
  @endif
  @if(table.outcomes().isEmpty())
    <p class="muted">No ${table.product() ? "builds" : "deliveries"} yet.</p>
  @endif
</header>
@for(int age = 0; age < table.outcomes().size(); age++)
  !{var outcome = table.outcomes().get(age);}
  @template.outcome(outcome = outcome, expanded = age == 0 || outcome.state().isOpen())
@endfor
</section>
