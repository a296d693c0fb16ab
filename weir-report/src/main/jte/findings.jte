@import dev.weir.core.Plural
@import dev.weir.core.result.CheckResult
@import dev.weir.core.result.State
@import java.util.List
@param String whatHappened
@param List<CheckResult> checks
@param State state
@if(!checks.isEmpty())
  <section class="findings">
  <h4>${Plural.of(checks.size(), "check")} ${whatHappened}</h4>
  @for(var check : checks)
    @template.check(check, state)
  @endfor
  </section>
@endif
