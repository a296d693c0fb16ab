@param Badge badge
@param String reason
@param String nextStep
@if(!reason.isEmpty() || !nextStep.isEmpty())
  <div class="advice ${badge.style()}">
    @if(!reason.isEmpty())
      <p>${Display.prose(reason)}</p>
    @endif
    @if(!nextStep.isEmpty())
      <p><b>Next step:</b> ${nextStep}</p>
    @endif
  </div>
@endif
