# The frame of every cover note. A rulebook's own grammar supplies `request`, and may use the rest.
# Values: sender, colleague, employer. No choice here depends on the case, so none can hint at the answer.
note:
  - "{greeting}\n\n{opener} {request}\n\n{aside} {format}\n\n{sign_off}"
  - "{greeting}\n\n{request} {aside}\n\n{format} {timing}\n\n{sign_off}"
  - "{greeting}\n{opener} {request} {aside} {format}\n\n{sign_off}"
  - "{opener} {request}\n\n{aside} {timing} {format}\n\n{sign_off}"
greeting: ["Hi,", "Hello,", "Good morning,", "Good afternoon,", "Hi there,", "Dear payroll desk,", "Hi team,"]
opener:
  - ""
  - ""
  - One more for the pile.
  - Sorry to add to your list.
  - This one came in late.
  - I hope your week is going well.
  - I'm covering for a colleague today, so bear with me.
  - Nearly at the end of the batch.
  - This was still sitting in the shared inbox.
  - Following up on our call.
  - We are tidying up the files at {employer}.
  - This has just come over from HR.
timing:
  - ""
  - ""
  - Today would be ideal.
  - There is no great rush.
  - The bank file goes out this afternoon.
  - I need it before the finance meeting.
  - Tomorrow morning is fine.
  - I'm at my desk until five.
format:
  - Please send back only the JSON object, as the rulebook describes.
  - Our system reads your reply directly, so just the JSON object, please.
  - Reply with the rulebook's JSON object and nothing else.
  - As usual, the reply should be the JSON object alone.
  - Your answer gets imported as it is, so keep it to the JSON object.
sign_off:
  - "Thanks,\n{sender}"
  - "Many thanks,\n{sender}\n{employer}"
  - "Best,\n{sender}"
  - "Kind regards,\n{sender}\nHR, {employer}"
  - "Cheers,\n{sender}"
  - "Thank you,\n{sender}\nAccounts, {employer}"
