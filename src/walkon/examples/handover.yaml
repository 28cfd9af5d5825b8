# Ana brings Rui a cup of tea. `rui:ask:end` in Ana's script is the end of `ask` in Rui's.
walkon: 1
seed: 5
place:
  seats:
    - {id: chair, at: [0.85, 0], facing: -70}
things:
  - {id: table, at: [-0.6, -0.62], shape: table, size: [0.6, 0.86, 0.6]}
  - {id: cup, at: [-0.72, -0.42], shape: cup}
people:
  - id: ana
    body: {height: 1.66, age: 34, sex: female}
    at: [-1.1, -0.08]
    facing: 95
    script: |
      <bml>
        <gazeShift target="rui"/>
        <faceShift><lexeme lexeme="SMILE" amount="0.35"/></faceShift>
        <saccade mode="listen"/>
        <speech id="offer" start="rui:sigh:end + 0.3">
          <text>You look <sync id="tired"/>tired, Rui. Would you like some <sync id="tea"/>tea?</text>
        </speech>
        <faceLexeme lexeme="SYMPATHY" start="rui:sigh:long" end="offer:tired + 0.8"/>
        <head lexeme="TILT" amount="0.3" stroke="offer:tired"/>
        <gesture lexeme="OFFER" mode="RIGHT_HAND" stroke="offer:tea"/>
        <faceLexeme lexeme="RAISE_BROWS" attackPeak="offer:tea"/>

        <faceLexeme lexeme="JOY" amount="0.5" start="rui:yes:yes + 0.3" end="take:stroke"/>
        <head lexeme="NOD" amount="0.3" stroke="rui:yes:end"/>
        <reach id="take" action="pick-up" target="cup" hand="right" start="rui:yes:end"/>
        <reach id="give" action="give" target="rui" start="take:end"/>
        <speech id="here" start="give:ready"><text>Here you are.</text></speech>
        <speech id="care" start="give:strokeEnd + 0.5"><text>Careful, it is <sync id="hot"/>hot.</text></speech>
        <faceLexeme lexeme="RAISE_BROWS" amount="0.7" attackPeak="care:hot"/>
        <head lexeme="TILT" amount="-0.25" stroke="care:hot"/>
        <gesture lexeme="CALM" mode="LEFT_HAND" stroke="care:hot"/>

        <speech id="welcome" start="rui:thanks:end + 0.3"><text>Any <sync id="time"/>time.</text></speech>
        <head lexeme="NOD" amount="0.35" stroke="welcome:time"/>
        <faceLexeme lexeme="JOY" amount="0.7" start="rui:thanks:kind" end="welcome:end + 1.5"/>
      </bml>
  - id: rui
    body: {height: 1.76, age: 68, sex: male}
    at: [0.45, 0.15]
    facing: -70
    script: |
      <bml>
        <postureShift id="sit" target="chair"><stance type="SITTING"/></postureShift>
        <speech id="sigh" start="sit:end - 0.4"><text>What a <sync id="long"/>long day.</text></speech>
        <faceLexeme lexeme="TIREDNESS" amount="0.7" start="0.5" end="sigh:end + 0.6"/>
        <saccade mode="listen"/>
        <head lexeme="SHAKE" amount="0.2" stroke="sigh:long"/>
        <gazeShift target="ana" start="sigh:end"/>

        <speech id="yes" start="ana:offer:end + 0.3">
          <text>Oh, <sync id="yes"/>yes please. That would be <sync id="lovely"/>lovely.</text>
        </speech>
        <faceShift start="ana:offer:tea"><lexeme lexeme="SMILE" amount="0.4"/></faceShift>
        <head lexeme="NOD" amount="0.35" repetition="2" stroke="yes:yes"/>
        <gesture lexeme="CONDUIT" mode="BOTH_HANDS" stroke="yes:lovely"/>
        <gaze target="cup" start="ana:take:stroke" relax="ana:give:start + 1"/>

        <speech id="thanks" start="ana:care:end + 0.3">
          <text><sync id="thank"/>Thank you, Ana. You are very <sync id="kind"/>kind.</text>
        </speech>
        <head lexeme="NOD" amount="0.3" stroke="thanks:thank"/>
        <gesture lexeme="YOU" mode="LEFT_HAND" stroke="thanks:kind"/>
        <faceLexeme lexeme="JOY" amount="0.6" start="thanks:start" end="ana:welcome:end + 1.5"/>
      </bml>
