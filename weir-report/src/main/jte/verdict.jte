@import dev.weir.core.Plural
@import dev.weir.core.result.State
@import dev.weir.core.result.Verdict
@param Verdict verdict
@param State state
!{var checks = Checks.of(verdict);}
@if(!verdict.notes().isEmpty())
  <div class="notes"><b>How it was read</b><ul>
    @for(var note : verdict.notes())
      <li>${Display.prose(note)}</li>
    @endfor
  </ul></div>
@endif
@template.findings("failed", checks.failed(), state)
@template.findings("could not run", checks.notRun(), state)
@template.findings("found problems without blocking", checks.flagged(), state)
@if(!checks.passed().isEmpty())
<details class="passed good">
<summary>${Plural.of(checks.passed().size(), "check")} passed</summary>
<ul>
@for(var check : checks.passed())
<li>${Display.prose(check.rule())} <small>${Display.prose(check.finding())}</small></li>
@endfor
</ul>
</details>
@endif
