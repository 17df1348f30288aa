"""These operations simulate jobs and answer what-if questions, without storing anything."""

from typing import Annotated

from pydantic import Field

from queueconf.core.json_output.schemas import Rehearsal, Simulation
from queueconf.core.json_output.simulations import rehearsal_json, simulation_json
from queueconf.core.protocols.capabilities import AnswersWhatIf, require
from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputError
from queueconf.core.workloads.jobs import Job, JobReplay
from queueconf.core.workloads.submissions import parse_submission
from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.inputs import Body
from queueconf.web.api.routing import CHANGE, REVISION, operation
from queueconf.web.apps.job_replay.models import group_table_of, groups_of_users

MOST_SUBMISSIONS = 500


class Jobs(Body):
    submissions: list[Submission] = Field(min_length=1, max_length=MOST_SUBMISSIONS)


# The body of a what-if question.
class Supposition(Body):
    given: dict[str, Annotated[str, Field(max_length=1000)]] = Field(
        description="By the names of the question's parts."
    )


@operation("POST simulation", REVISION, CHANGE)
def simulate_content(request: ApiRequest, body: Jobs) -> Simulation:
    """Where jobs would land, and which queues they would create.

    They are submitted in order, and nothing is stored. One without groups gets those of the cluster's table.
    """
    scope = request.auth.scope
    simulation = scope.content.job_simulator.simulate(scope.content.spec)
    jobs = [
        Job.from_submission(parse_submission(submission.model_dump(mode="json"), f"submissions.{index}"))
        for index, submission in enumerate(body.submissions)
    ]
    known = groups_of_users(group_table_of(scope.cluster), {job.user for job in jobs})
    return simulation_json(simulation, jobs, JobReplay(), known.groups)


@operation("GET what-if", REVISION, CHANGE)
def get_content_question(request: ApiRequest) -> schemas.Question:
    """The what-if question of a scheduler that has no simulation, and its parts."""
    content = request.auth.scope.content
    what_if = require(content.scheduler, AnswersWhatIf).what_if
    parts = what_if.fields(content.tree)
    return {"question": what_if.question, "parts": [{"name": part.name, "help": part.help} for part in parts]}


@operation("POST what-if", REVISION, CHANGE)
def rehearse_content(request: ApiRequest, body: Supposition) -> Rehearsal:
    """Answers the what-if question. Nothing is stored."""
    content = request.auth.scope.content
    what_if = require(content.scheduler, AnswersWhatIf).what_if
    blank = {part.name: "" for part in what_if.fields(content.tree)}
    if not body.given or body.given.keys() - blank.keys():
        raise InputError(f"The question is: {what_if.question} Its parts are {', '.join(blank)}.")
    given = {name: text.strip() for name, text in body.given.items()}
    return rehearsal_json(content.tree, what_if.try_out(content.spec, blank | given))
