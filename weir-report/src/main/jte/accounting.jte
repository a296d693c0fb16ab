@import dev.weir.core.Plural
@import dev.weir.core.result.Outcome
@param Outcome outcome
@param boolean isCheck
!{var verdict = outcome.verdict();}
!{var loaded = OutcomeWording.wasLoaded(outcome.state());}
@if(verdict != null && verdict.isCounted() && (verdict.delivered() > 0 || outcome.path() != null))
<span class="accounting"><b>${Plural.number(verdict.delivered())}</b> ${outcome.path() == null ? "built" : "delivered"} = <b>${Plural.number(verdict.accepted())}</b> ${isCheck ? "accepted" : loaded ? "loaded" : "withheld"}${verdict.ofAccepted()} + <b>${Plural.number(verdict.rejected())}</b> ${isCheck ? "rejected" : loaded ? "quarantined" : "marked for quarantine"}@if(verdict.waiting() > 0) (${Plural.number(verdict.waiting())} waiting)@endif</span>
@elseif(verdict != null && !loaded)
<span class="accounting">No records were counted.</span>
@endif
