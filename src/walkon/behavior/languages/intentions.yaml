# The behaviours that show each intention, by its tag and then its type. docs/languages.md has the format.
# The choices are model-labelled, and were not fitted to recordings of people.
walkon: 1
intentions:
  performative:
    inform explain: [{gesture: CONDUIT}]
    announce: [{gesture: SPREAD}, {faceLexeme: RAISE_BROWS, amount: 0.5}]
    ask: [{gesture: QUESTION, holds: yes}, {faceLexeme: QUESTION}, {head: TILT, amount: 0.2}]
    question: [{gesture: QUESTION}, {faceLexeme: QUESTION, amount: 0.5}]
    request: [{gesture: OFFER}, {faceLexeme: POLITENESS}]
    order: [{gesture: OBLIGATION}, {faceLexeme: LOWER_BROWS, amount: 0.4}]
    suggest propose offer: [{gesture: OFFER, holds: yes}, {faceLexeme: RAISE_BROWS, amount: 0.5}, {head: TILT, amount: 0.2}]
    advice advise: [{gesture: BEAT_FINGER}, {faceLexeme: RAISE_BROWS, amount: 0.4}]
    warn: [{gesture: WAG_FINGER}, {faceLexeme: FROWN, amount: 0.6}]
    approve praise: [{gesture: THUMBS_UP}, {head: NOD, amount: 0.35}, {faceLexeme: SMILE}]
    agree accept confirm: [{head: NOD, amount: 0.35, repetition: 2}, {faceLexeme: SMILE_SMALL}]
    recognize recognise: [{head: NOD, amount: 0.3}, {faceLexeme: RAISE_BROWS}]
    deny: [{head: SHAKE, amount: 0.25, repetition: 2}, {gesture: NEGATION}]
    disagree: [{head: SHAKE, amount: 0.3, repetition: 2}, {faceLexeme: FROWN, amount: 0.6}]
    refuse: [{gesture: STOP}, {head: SHAKE, amount: 0.3, repetition: 2}]
    criticize criticise: [{gesture: BEAT_FINGER}, {faceLexeme: FROWN}]
    greet: [{gesture: WAVE}, {head: NOD, amount: 0.2}, {faceLexeme: SMILE}, {faceLexeme: RAISE_BROWS, amount: 0.5}]
    welcome: [{gesture: SPREAD}, {faceLexeme: SMILE}]
    thank: [{head: NOD, amount: 0.35}, {faceLexeme: SMILE}]
    apologise apologize: [{gesture: ME}, {faceLexeme: OBLIQUE_BROWS}, {head: TILT, amount: 0.2}]
    beg implore: [{gesture: PLEAD, holds: yes}, {faceLexeme: OBLIQUE_BROWS}]
    incite: [{gesture: BECKON}, {faceLexeme: RAISE_BROWS}]
    paraphrase: [{gesture: PROCESS}]
    beatsocial: [{gesture: BEAT}, {faceLexeme: SMILE_SMALL}]
    any: [{gesture: $type}]
  emotion affect:
    joy happy happiness: [{faceLexeme: JOY}, {prosody: happy, pitch: +8%, rate: +5%}]
    sadness sad distress: [{faceLexeme: SADNESS}, {torso: SLUMPED, holds: yes}, {prosody: sad, pitch: -8%, rate: -15%}]
    anger angry: [{faceLexeme: ANGER}, {prosody: angry, volume: loud, rate: +8%}]
    fear afraid: [{faceLexeme: FEAR}, {torso: LEANING_BACKWARD, holds: yes}, {prosody: afraid, pitch: +15%, rate: +12%}]
    surprise surprised: [{faceLexeme: SURPRISE}, {prosody: surprised, pitch: +15%}]
    bored boredom: [{faceLexeme: BOREDOM}, {prosody: bored, pitch: -5%, rate: -12%}]
    neutral default-emotion: []
    any: [{faceLexeme: $type}]
  mood:  # It lasts until the next.
    joy happy: [{walkon:mood: joy, amount: 1}, {faceShift: JOY, amount: 0.6}, {gaze: "-", offsetDirection: UP, offsetAngle: 8}]
    sadness sad: [{walkon:mood: sadness, amount: 1}, {faceShift: SADNESS}, {gaze: "-", offsetDirection: DOWN, offsetAngle: 25}]
    anger angry: [{walkon:mood: anger, amount: 1}, {faceShift: ANGER}, {gaze: "-", offsetDirection: DOWN, offsetAngle: 6}]
    fear afraid: [{walkon:mood: fear, amount: 1}, {faceShift: FEAR}, {gaze: "-", offsetDirection: LEFT, offsetAngle: 35}]
    neutral: [{walkon:mood: neutral}, {faceShift: NEUTRAL}]
  certainty:
    certain: [{faceLexeme: LOWER_BROWS, amount: 0.3}, {gesture: PRECISION}]
    uncertain: [{faceLexeme: DOUBT, amount: 0.6}, {gesture: SHRUG}]
    certainly-not: [{head: SHAKE, amount: 0.3, repetition: 2}, {faceLexeme: FROWN, amount: 0.5}]
  emphasis:
    accent: [{head: NOD, amount: 0.15}, {faceLexeme: ACCENT, amount: 0.5}]
    low: [{faceLexeme: ACCENT, amount: 0.6}]
    medium any: [{head: NOD, amount: 0.25}, {faceLexeme: ACCENT}]
    high: [{gesture: CHOP}, {head: NOD, amount: 0.3}, {faceLexeme: RAISE_BROWS, amount: 0.7}]
  backchannel:
    agreement acceptance: [{head: NOD, amount: 0.3, repetition: 2}, {faceLexeme: SMILE_SMALL}]
    disagreement refusal: [{head: SHAKE, amount: 0.3, repetition: 2}, {faceLexeme: FROWN, amount: 0.5}]
    understanding: [{head: NOD, amount: 0.25}]
    no-understanding not-understanding: [{faceLexeme: CONFUSION}]
    interest: [{faceLexeme: INTEREST}, {torso: LEANING_FORWARD, holds: yes}]
    no-interest not-interest: [{faceLexeme: BOREDOM}, {gaze: "-", offsetDirection: RIGHT, offsetAngle: 25}]
    liking: [{faceLexeme: SMILE}]
    disliking no-liking: [{faceLexeme: DISGUST, amount: 0.4}]
    belief: [{head: NOD, amount: 0.2}]
    disbelief: [{faceLexeme: DOUBT}]
  deictic:
    aimed: [{pointing: $target}, {gaze: $target}]
    me self selftouch: [{gesture: ME}]
    any: [{gesture: $type}]
  world world-person world-place world-time:
    aimed: [{pointing: $target}, {gaze: $target}]
    self: [{gesture: ME}]
    other person: [{gesture: YOU}]
    place object: [{gesture: THERE}]
    past: [{gesture: BEHIND}]
    future: [{gesture: AHEAD}]
    present time: [{gesture: HERE}]
    any: [{gesture: $type}]
  iconic metaphoric adjectival emblem:
    byebye: [{gesture: WAVE}]
    all: [{gesture: INCLUSIVITY}]
    any: [{gesture: $type}]
  beat:
    low lowlf1 lowrt1: [{gesture: BEAT_LOW}]
    high: [{gesture: BEAT_HIGH}]
    chop: [{gesture: CHOP}]
    offer: [{gesture: CONDUIT}]
    any: [{gesture: BEAT}]
  rest:
    restpose along along-big neutral: [{postureShift: ARMS_NEUTRAL}]
    akimbo: [{postureShift: ARMS_AKIMBO}]
    cross crossed arms-crossed: [{postureShift: ARMS_CROSSED}]
    lap: [{postureShift: HANDS_IN_LAP}]
    any: [{postureShift: $type}]
  belief-relation:
    contrast: [{gesture: CONTRAST}, {faceLexeme: RAISE_BROWS, amount: 0.5}]
    cause-effect sequence: [{gesture: PROCESS}]
    any: [{gesture: CONDUIT}]
  turntaking turn turn-allocation:
    take keep hold: [{gaze: "-", offsetDirection: UPLEFT, offsetAngle: 12}]
    give yield: [{gesture: OFFER}, {faceLexeme: RAISE_BROWS, amount: 0.5}]
    request want: [{gesture: RAISE_HAND}]
  theme:
    any: [{gaze: "-", offsetDirection: RIGHT, offsetAngle: 10, influence: EYES}]
  rheme:
    any: [{gesture: BEAT}, {faceLexeme: ACCENT}]
  glance:
    upleft: [{gaze: "-", offsetDirection: UPLEFT, offsetAngle: 14}]
    upright: [{gaze: "-", offsetDirection: UPRIGHT, offsetAngle: 14}]
    downleft: [{gaze: "-", offsetDirection: DOWNLEFT, offsetAngle: 14}]
    right: [{gaze: "-", offsetDirection: RIGHT, offsetAngle: 14}]

  # Inside the speech of FML-APML
  pitchaccent:
    any: [{head: NOD, amount: 0.15}, {faceLexeme: ACCENT, amount: 0.6}]
  boundary:
    H HH LH: [{faceLexeme: QUESTION, amount: 0.6}]
    any: []

  # ICT's FML
  gaze:
    avert: [{gaze: $target, offsetDirection: DOWNRIGHT, offsetAngle: 25}]
    cursory cursor weak-focus: [{gaze: $target, influence: EYES}]
    focus: [{gaze: $target, influence: SHOULDER}]
    look any: [{gaze: $target}]
  reason:  # A word of a gaze's reason
    listen listening interpret attend monitor expect: [{faceLexeme: INTEREST, amount: 0.5}]
    think thinking plan planning remember remembering: [{faceLexeme: THINKING, amount: 0.6}]
    reject rejection reluctant disagree: [{faceLexeme: FROWN, amount: 0.4}]
    accept acceptance agree greet greeting: [{faceLexeme: SMILE_SMALL}]
    surprise unexpected startle: [{faceLexeme: SURPRISE, amount: 0.5}]
    avoid shame embarrassment: [{faceLexeme: WORRY, amount: 0.5}]
  temper:  # The face of a speaker who has a personality and shows no emotion
    agreeable: [{faceLexeme: SMILE, amount: 0.3}]
    disagreeable: [{faceLexeme: FROWN, amount: 0.3}]
  appraisal:
    desirability: [{faceLexeme: SMILE}]
    not-desirability: [{faceLexeme: SADNESS}]
    controllability changeability: [{faceLexeme: PRIDE, amount: 0.6}]
    not-controllability not-changeability: [{faceLexeme: WORRY}]
    likelihood: [{head: NOD, amount: 0.3}]
    not-likelihood unexpectedness: [{faceLexeme: SURPRISE, amount: 0.6}]
    blameworthiness: [{faceLexeme: ANGER, amount: 0.6}]
    any: [{faceLexeme: THINKING}]
  request:
    listen: [{saccade: listen}]
    any: []
  # These tell other programs of the dialogue, and show nothing.
  status intention object attribute value culture personality:
    any: []

  # VHML's tags, other than emotions
  vhml:
    agree nod: [{head: NOD, amount: 0.4}]
    disagree shake: [{head: SHAKE, amount: 0.4, repetition: 2}]
    concentrate: [{faceLexeme: THINKING}]
    emphasis emph emphasize-syllable emphasise-syllable: [{head: NOD, amount: 0.25}, {faceLexeme: ACCENT}]
    sigh: [{faceLexeme: TIREDNESS}, {torso: SLUMPED}]
    smile: [{faceLexeme: SMILE, amount: 1}]
    shrug: [{gesture: SHRUG}, {faceLexeme: DOUBT, amount: 0.6}]
    look-left: [{gaze: "-", offsetDirection: LEFT, offsetAngle: 45}]
    look-right: [{gaze: "-", offsetDirection: RIGHT, offsetAngle: 45}]
    look-up: [{gaze: "-", offsetDirection: UP, offsetAngle: 25}]
    look-down: [{gaze: "-", offsetDirection: DOWN, offsetAngle: 30}]
    eyes-left: [{gaze: "-", offsetDirection: LEFT, offsetAngle: 30, influence: EYES}]
    eyes-right: [{gaze: "-", offsetDirection: RIGHT, offsetAngle: 30, influence: EYES}]
    eyes-up: [{gaze: "-", offsetDirection: UP, offsetAngle: 20, influence: EYES}]
    eyes-down: [{gaze: "-", offsetDirection: DOWN, offsetAngle: 25, influence: EYES}]
    head-left: [{head: LEFT, holds: yes}]
    head-right: [{head: RIGHT, holds: yes}]
    head-up: [{head: UP, holds: yes}]
    head-down: [{head: DOWN, holds: yes}]
    head-roll-left head-left-roll: [{head: TILT_LEFT, holds: yes}]
    head-roll-right head-right-roll: [{head: TILT_RIGHT, holds: yes}]
    eyebrow-up: [{faceLexeme: RAISE_BROWS, amount: 1}]
    left-eyebrow-up: [{faceLexeme: RAISE_LEFT_BROW, amount: 1}]
    right-eyebrow-up: [{faceLexeme: RAISE_RIGHT_BROW, amount: 1}]
    eyebrow-down eyebrow-squeeze: [{faceLexeme: LOWER_BROWS, amount: 1}]
    left-eyebrow-down: [{faceLexeme: LOWER_LEFT_BROW, amount: 1}]
    right-eyebrow-down: [{faceLexeme: LOWER_RIGHT_BROW, amount: 1}]
    blink eye-blink double-blink: [{faceLexeme: BLINK, amount: 1, "sbm:duration": 0.3}]
    wink left-wink: [{"ext:faceFacs": "-", au: 46, side: LEFT, amount: 1, "sbm:duration": 0.6}]
    right-wink: [{"ext:faceFacs": "-", au: 46, side: RIGHT, amount: 1, "sbm:duration": 0.6}]
    jaw-open open-jaw: [{faceLexeme: OPEN_MOUTH, amount: 1}]
    jaw-close close-jaw: [{faceLexeme: PRESS_LIPS}]
    trunk-front: [{torso: LEANING_FORWARD, holds: yes}]
    trunk-back: [{torso: LEANING_BACKWARD, holds: yes}]
    trunk-bend-left: [{torso: LEANING_LEFT, holds: yes}]
    trunk-bend-right: [{torso: LEANING_RIGHT, holds: yes}]
    trunk-turn-left: [{torso: TURNED_LEFT, holds: yes}]
    trunk-turn-right: [{torso: TURNED_RIGHT, holds: yes}]
    pelvis-left pelvis-right pelvis-turn-left pelvis-turn-right: [{posture: $type, part: WHOLEBODY, amount: 1, holds: yes}]
    left-arm-front left-arm-back left-arm-abduct left-arm-adduct:
      [{posture: $type, part: LEFT_ARM, amount: 1, holds: yes}]
    left-forearm-flex left-forearm-turn-left left-forearm-turn-right:
      [{posture: $type, part: LEFT_ARM, amount: 1, holds: yes}]
    left-hand-forward left-hand-back left-hand-abduct left-hand-adduct left-hand-open:
      [{posture: $type, part: LEFT_ARM, amount: 1, holds: yes}]
    right-arm-front right-arm-back right-arm-abduct right-arm-adduct:
      [{posture: $type, part: RIGHT_ARM, amount: 1, holds: yes}]
    right-forearm-flex right-forearm-turn-left right-forearm-turn-right:
      [{posture: $type, part: RIGHT_ARM, amount: 1, holds: yes}]
    right-hand-forward right-hand-back right-hand-abduct right-hand-adduct right-hand-open:
      [{posture: $type, part: RIGHT_ARM, amount: 1, holds: yes}]
    left-leg-front left-leg-back left-leg-abduct left-leg-adduct left-leg-turn-left left-leg-turn-right:
      [{posture: $type, part: LEFT_LEG, amount: 1, holds: yes}]
    left-calf-flex left-foot-up left-foot-down left-foot-abduct left-foot-adduct:
      [{posture: $type, part: LEFT_LEG, amount: 1, holds: yes}]
    left-forefoot-up left-forefoot-down:
      [{posture: $type, part: LEFT_LEG, amount: 1, holds: yes}]
    right-leg-front right-leg-back right-leg-abduct right-leg-adduct right-leg-turn-left right-leg-turn-right:
      [{posture: $type, part: RIGHT_LEG, amount: 1, holds: yes}]
    right-calf-flex right-foot-up right-foot-down right-foot-abduct right-foot-adduct:
      [{posture: $type, part: RIGHT_LEG, amount: 1, holds: yes}]
    right-forefoot-up right-forefoot-down:
      [{posture: $type, part: RIGHT_LEG, amount: 1, holds: yes}]

  # The acts of MPML's <play>, which are mostly Microsoft Agent's, and the animations of AML
  act:
    greet bow: [{gesture: BOW}, {faceLexeme: SMILE}]
    wave hello bye goodbye: [{gesture: WAVE}, {faceLexeme: SMILE}]
    acknowledge nod yes: [{head: NOD, amount: 0.5}]
    decline no shake: [{head: SHAKE, amount: 0.4, repetition: 2}]
    explain: [{gesture: SPREAD}]
    announce: [{gesture: CONDUIT}, {faceLexeme: RAISE_BROWS}]
    suggest: [{gesture: ONE}, {faceLexeme: RAISE_BROWS}]
    alert getattention: [{gesture: RAISE_HAND}, {faceLexeme: RAISE_BROWS}]
    congratulate applaud: [{gesture: CLAP}, {faceLexeme: JOY}]
    think thinking process processing: [{gesture: CONTEMPLATE}, {faceLexeme: THINKING}]
    confused: [{gesture: SCRATCH_HEAD}, {faceLexeme: CONFUSION}]
    uncertain: [{gesture: SHRUG}, {faceLexeme: DOUBT}]
    dontrecognize hearing startlistening: [{gesture: LISTEN}]
    pleased smile happy: [{faceLexeme: JOY}]
    sad surprised angry: [{faceLexeme: $type}]
    blink: [{faceLexeme: BLINK, amount: 1, "sbm:duration": 0.3}]
    gestureleft pointleft: [{gesture: LEFT}]
    gestureright pointright: [{gesture: RIGHT}]
    gestureup pointup: [{gesture: UP}]
    gesturedown pointdown: [{gesture: DOWN}]
    lookleft: [{gaze: "-", offsetDirection: LEFT, offsetAngle: 45}]
    lookright: [{gaze: "-", offsetDirection: RIGHT, offsetAngle: 45}]
    lookup: [{gaze: "-", offsetDirection: UP, offsetAngle: 25}]
    lookdown: [{gaze: "-", offsetDirection: DOWN, offsetAngle: 30}]
    restpose reset: [{postureShift: ARMS_NEUTRAL}, {faceShift: NEUTRAL}]
    show hide idle: []
    any: [{gesture: $type}]
