@import dev.weir.core.result.Outcome
@param Outcome outcome
@param boolean expanded
<details class="outcome" open="${expanded}">
<summary>
  <b>${Outcomes.title(outcome)}</b>
  @template.badge(Badge.of(outcome.state()))
  @if(outcome.path() != null)
    <span class="path">${Display.prose(outcome.path())}</span>
  @endif
  <span class="facts">
    @if(outcome.release() != null)
      <span>Release ${outcome.release()}</span>
    @endif
    @template.time(outcome.at())
  </span>
</summary>
<div class="body">
@template.advice(Badge.of(outcome.state()), Outcomes.reason(outcome), outcome.nextStep())
@template.accounting(outcome)
@if(outcome.verdict() != null)
  @template.verdict(outcome.verdict(), outcome.state())
@endif
</div>
</details>
