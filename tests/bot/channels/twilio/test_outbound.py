"""The outbox, through the real Twilio client, against a stand-in."""

import asyncio
from contextlib import AsyncExitStack
from datetime import timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.channels.twilio import rest
from bot.channels.twilio.webhook import Webhook
from bot.dialogue.answer import Kind
from bot.line import outage
from bot.line.outbox import Delivery, Outbox, Sent
from bot.store.consent import Consent, Spool
from tests.support.line import NOW, Texter, open_line
from tests.support.twilio import OUR_NUMBER, PUBLIC_URL, TOKEN, FakeTwilio


@pytest.fixture
async def office(own_redis, tmp_path, sample_catalog, monkeypatch):
    monkeypatch.setattr(rest, "PAUSES", (0, 0, 0))
    async with AsyncExitStack() as stack:
        twilio = await stack.enter_async_context(FakeTwilio.running())
        environment = own_redis.environment | twilio.environment
        environment |= {"TRACEBOT_DATA_DIR": str(tmp_path), "TRACEBOT_DAILY_CAP": "6"}
        line = await stack.enter_async_context(open_line(environment, sample_catalog))
        carrier = rest.TwilioRest(line.desk.settings)
        stack.push_async_callback(carrier.close)
        outbox, app, client = Outbox(line, carrier.send), web.Application(), Texter(line)
        app.add_routes(Webhook(TOKEN, PUBLIC_URL, line, outbox).routes())
        http = await stack.enter_async_context(TestClient(TestServer(app, host="127.0.0.1")))
        yield SimpleNamespace(
            twilio=twilio,
            line=line,
            outbox=outbox,
            client=client,
            url=f"http://127.0.0.1:{http.port}",
            http=http.session,
            send=lambda reference="a", **more: outbox.send(
                client.number, "Hello", reference, NOW, **more
            ),
        )


async def test_a_text_goes_once_and_does_not_wait_in_a_queue_for_hours(office):
    results = await asyncio.gather(*(office.send() for _ in range(4)))
    assert sorted(results) == [Sent.ALREADY] * 3 + [Sent.YES]
    [sent] = office.twilio.sent
    assert (sent["To"], sent["From"], sent["Body"]) == (office.client.number, OUR_NUMBER, "Hello")
    assert int(sent["ValidityPeriod"]) <= 900


async def test_the_client_can_carry_on_from_what_was_sent(office):
    listed = await Texter(office.line).say("food in Derby")
    await office.line.errands.finish()
    await office.send(state=office.line.desk.followed[0][0].state)
    reply = await office.client.say("2")
    assert (reply.kind, reply.listings[0].id) == (Kind.DETAILS, listed.listings[1].id)


async def test_nothing_goes_to_someone_who_opted_out_or_is_abroad(office):
    await office.client.say("please stop texting me")
    assert await office.send() is Sent.OPTED_OUT
    assert await office.outbox.send("+442079460000", "Hello", "b", NOW) is Sent.NOT_SERVED
    assert office.twilio.requests == 0


async def test_an_opt_out_in_another_workers_spool_comes_first(office):
    await Spool(office.line.vault).add(office.client.person, Consent(True, 1))
    assert await office.send() is Sent.OPTED_OUT


async def test_nothing_goes_during_an_outage_or_just_after(office, own_redis, monkeypatch):
    with own_redis.killed():
        assert await office.send() is Sent.NOT_NOW
    monkeypatch.setattr(outage, "SETTLE", 1000)
    assert await office.send() is Sent.NOT_NOW
    assert office.twilio.requests == 0
    monkeypatch.setattr(outage, "SETTLE", 0)
    assert await office.send() is Sent.YES


async def test_the_daily_cap_counts_our_own_texts(office):
    assert [await office.send(str(n)) for n in range(7)] == [Sent.YES] * 6 + [Sent.CAPPED]
    await office.line.errands.finish()
    assert len(office.line.desk.alerts) == 1


@pytest.mark.parametrize(
    ("failures", "first", "requests", "again"),
    [
        ([(429, 20429)], Sent.YES, 2, Sent.ALREADY),
        ([(429, 20429)] * 3, Sent.NOT_NOW, 3, Sent.YES),
        ([(500, 20500)], Sent.UNKNOWN, 1, Sent.ALREADY),
        ([(400, 21211)], Sent.REFUSED, 1, Sent.YES),
        ([(400, 21610)], Sent.OPTED_OUT, 1, Sent.OPTED_OUT),
    ],
)
async def test_only_what_surely_did_not_go_is_tried_again(office, failures, first, requests, again):
    office.twilio.failures += failures
    assert (await office.send(), office.twilio.requests) == (first, requests)
    assert await office.send() is again


async def test_a_stalled_twilio_is_not_waited_for_or_asked_twice(office, monkeypatch):
    monkeypatch.setattr(rest, "TIMEOUT", 0.5)
    office.twilio.delay = 2
    assert (await office.send(), await office.send()) == (Sent.UNKNOWN, Sent.ALREADY)


async def test_listeners_hear_each_status_once(office):
    heard = []

    async def listen(delivery):
        heard.append(delivery)

    office.outbox.listeners.append(listen)
    await office.send("view 1&2/ñ")
    for status in ("delivered", "sent", "delivered"):
        await office.twilio.report(office, office.twilio.sent[0], status)
    await office.line.errands.finish()
    assert heard == [Delivery("view 1&2/ñ", "delivered"), Delivery("view 1&2/ñ", "sent")]


async def test_a_block_reported_later_is_an_opt_out_but_does_not_undo_a_start(office):
    await office.send()
    await office.twilio.report(office, office.twilio.sent[0], "failed", "21610")
    assert await office.send("b") is Sent.OPTED_OUT
    await office.client.say("START", NOW + timedelta(minutes=1))
    await office.twilio.report(office, office.twilio.sent[0], "undelivered", "21610")
    assert await office.send("c") is Sent.YES
