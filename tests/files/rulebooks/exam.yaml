title: Course grade
request: Grade this student.
references:
  courses:
    rows: [algebra, history]
    fields:
      quiz_weight: number 0.10 .. 0.30 step 0.05
      essay_weight: number 0.20 .. 0.40 step 0.05
      drop: integer 1 .. 2
      penalty: integer 2 .. 10
documents:
  student:
    fields:
      course: one of algebra, history
      final: optional integer 20 .. 100
  quiz:
    count: 3 .. 6
    fields:
      score: optional integer 0 .. 100
  essay:
    fields:
      score: integer 30 .. 100
      due: date 2026-03-01 .. 2026-05-31
      submitted: date due - 3 .. due + 10
      extension: boolean
clauses:
  G1:
    text: A missing quiz score is 0. Drop the course's `drop` lowest quizzes, and average the rest, rounded half up to two decimals.
    steps:
      course: courses[student.course]
      kept: sorted([q.score or 0 for q in quiz])[course.drop:]
      quiz_avg: round(sum(kept) / len(kept), 2)
  G2:
    text: An extension moves the due date by 3 days. The essay loses the course's penalty for each day late, but not below 0. More than 7 days late scores 0.
    steps:
      late: max(0, essay.submitted - essay.due - (3 if essay.extension else 0))
      essay_mark: 0 if late > 7 else max(0, essay.score - late * course.penalty)
  G3:
    text: The overall mark weights the quiz average and essay mark by their weights, and the final by the remainder, rounded half up to one decimal. The letter is A from 90, B from 80, C from 70, D from 60, else F. A final under 40 is always F.
    steps:
      overall: round(quiz_avg * course.quiz_weight + essay_mark * course.essay_weight + student.final * (1 - course.quiz_weight - course.essay_weight), 1)
      letter: '"F" if student.final < 40 or overall < 60 else "A" if overall >= 90 else "B" if overall >= 80 else "C" if overall >= 70 else "D"'
  G4:
    text: Without a final, ask.
    blockers:
      NO_FINAL: student.final is None
answer:
  quiz_avg: number
  overall: number
  letter: text
examples:
  - references:
      algebra: {quiz_weight: 0.2, essay_weight: 0.3, drop: 1, penalty: 5}
    documents:
      student: {course: algebra, final: 80}
      quiz: [{score: 70}, {}, {score: 90}, {score: 85}]
      essay: {score: 90, due: 2026-03-10, submitted: 2026-03-15, extension: true}
    expect: {quiz_avg: 81.67, overall: 80.3, letter: B}
