@import dev.weir.core.Plural
@import dev.weir.core.result.Outcome
@param Outcome outcome
!{var verdict = outcome.verdict();}
!{var loaded = Outcomes.wasLoaded(outcome.state());}
!{var counted = verdict != null && verdict.isCounted();}
@if(counted || !loaded)
  <p class="accounting">
    @if(!loaded)
      <strong>Nothing was loaded.</strong>
    @endif
    @if(counted)
      <span><b>${Plural.number(verdict.delivered())}</b> ${outcome.delivery() == null ? "built" : "delivered"}</span>
      <span>= <b>${Plural.number(verdict.accepted())}</b> ${loaded ? "loaded" : "withheld"}</span>
      <span>+ <b>${Plural.number(verdict.rejected())}</b> ${loaded ? "quarantined" : "marked for quarantine"}</span>
    @else
      <span>${verdict == null ? "It has not been checked." : "No records were counted."}</span>
    @endif
  </p>
@endif
