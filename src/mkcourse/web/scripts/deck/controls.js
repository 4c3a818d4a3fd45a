// Keeps the sliders, choices and folds on the slides alike in both windows.

const PROPERTIES = { range: "value", radio: "checked", checkbox: "checked" };

const propertyOf = (control) => (control.matches("details") ? "open" : PROPERTIES[control.type]);

export function shareControls(slides, shared) {
  const controls = [...slides.querySelectorAll("input, details")].filter(propertyOf);
  const keyOf = (control) => `control ${controls.indexOf(control)}`;

  for (const control of controls) {
    const follow = () => {
      const value = shared.get(keyOf(control));
      if (value === undefined) return;
      control[propertyOf(control)] = value;
      control.dispatchEvent(new Event("input"));
    };
    const tell = () => {
      // Choosing one radio button clears the others, and they get no event.
      const isTied = (other) => other === control || (other.name && other.name === control.name);
      for (const each of controls.filter(isTied)) shared.set(keyOf(each), each[propertyOf(each)]);
    };
    shared.on(keyOf(control), follow);
    control.addEventListener(control.matches("details") ? "toggle" : "input", tell);
    // A slider goes to its starting value once it has loaded.
    const slider = control.closest("course-slider");
    if (slider) new MutationObserver(follow).observe(slider, { attributeFilter: ["ready"] });
  }
}
