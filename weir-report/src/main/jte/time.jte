@param String iso
<time datetime="${iso}">${Display.time(iso)}</time>